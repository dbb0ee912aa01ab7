const wordsIn = (text: string): Set<string> => new Set(text.split(/\s+/));

/** Words that start an order. */
const VERBS = wordsIn(`add append archive back backup build bump bundle cd change check checkout chmod clean clear clone
  combine comment commit compile compress concatenate convert copy count cp create decompress decrypt dedupe delete download
  drop duplicate empty encrypt erase extract fetch find fix generate get git gitignore give gunzip gzip have ignore init
  initialise initialize insert install join keep kill link list lower lowercase make mark merge minify mkdir move mv open pack
  point print prune pull purge push put raise rebuild remove rename repair replace rerun reset resize restart restore rm run
  save set show sort split stage start stash stop strip switch symlink sync tag tar tell touch truncate turn unpack untar
  unzip update upload uppercase wipe write zip`);
/** Those that change a text. */
const CHANGES =
  wordsIn(`add adjust alter append bump change comment correct decrease disable document double edit enable
  extend fix give halve handle have implement increase insert let lower make modify pin prepend put raise reduce refactor
  rephrase replace reword rewrite set shorten swap switch turn tweak uncomment update use wrap`);
/** These start as a change does, and ask for none. */
const NO_CHANGE =
  /^(?:(?:give|let|update) (?:me|us)|add up|(?:have|give \S+) a (?:\w+ )?(?:look|go|try|read|review)|make (?:sure|sense|a (?:summary|list))|double.check|comment on|switch to|use (?:awk|jq|grep|python|perl|sql|\S+\.\w+ (?:to|as|for)))/;
const REMARK = /^(?:that|this|it|all|everything|the|my|there|tests?|looks?|works|done|lgtm|i'm|we're)\b/;
const JOINT =
  /(?:[,;.]\s+|\s*\n\s*|\s+(?=and |then ))(?:(?:and|then|also|next|finally|afterwards|after that|please|now|let'?s),?\s+)*/g;
const OPENING =
  /^(?:(?:please|pls|plz|hey|ok|okay|alright|so|good|great|nice|perfect|thanks|now|first|and|also|then|just|go ahead|let'?s|(?:can|could|would|will) (?:you|we)|i(?: want| need|'d like)(?: you)? to|help me|try to|time to)[,.!]?\s+)+/;
const BULLET = /^ *(?:\d+[.)]|[-*]) +/gm;
/** A commit's message may stand after a colon, with no quotes. */
const QUOTED = /"[^"]*"|`[^`]*`|(?<!\w)'[^']*'(?!\w)|(?<=\b(?:message|msg): *)[^\s"'`].*/g;

/** `toLowerCase` could change the length. */
const inLowerCase = (text: string): string => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/** The request with what it quotes blanked out, since those words are not its own. Positions stay. */
export const unquoted = (request: string): string => request.replace(QUOTED, (quote) => '"'.repeat(quote.length));

/** The first word, after any "in FILE". */
export const verbOf = (clause: string): string => /^(?:in \S+ )?([a-z]+)(?=\s|$)/.exec(clause.toLowerCase())?.[1] ?? '';

/** A clause may also only describe, as the first of "the limit is 5, raise it" does. */
export const isOrder = (clause: string): boolean => VERBS.has(verbOf(clause)) || CHANGES.has(verbOf(clause));

export const isChange = (clause: string): boolean =>
  CHANGES.has(verbOf(clause)) && !NO_CHANGE.test(clause.toLowerCase());

/** As the first of "the tests pass, commit it" is. */
export const isRemark = (clause: string): boolean => REMARK.test(clause.toLowerCase());

/** The orders in a request. "and" parts them only before a verb, so a list of files stays whole. */
export function clausesOf(request: string): string[] {
  const whole = request.replace(BULLET, '').trim();
  const text = whole.slice(OPENING.exec(inLowerCase(whole))?.[0].length).replace(/[.?!]+$/, '');
  const clauses: string[] = [];
  let start = 0;
  for (const { 0: joint, index } of inLowerCase(unquoted(text)).matchAll(JOINT)) {
    const next = index + joint.length;
    if (!VERBS.has(/^\w*(?=\s|$)/.exec(text.slice(next))?.[0].toLowerCase() ?? '') && !/then|after|finally/.test(joint))
      continue;
    clauses.push(text.slice(start, index));
    start = next;
  }
  return [...clauses, text.slice(start)].filter(Boolean);
}

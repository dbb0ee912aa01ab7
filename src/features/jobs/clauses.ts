const wordsIn = (text: string): Set<string> => new Set(text.split(/\s+/));

/** Words that start an order. */
const VERBS = wordsIn(`add append archive back backup build bump bundle cd change check checkout chmod clean clear clone
  combine comment commit compile compress concatenate convert copy count cp create decompress decrypt dedupe delete download
  drop duplicate empty encrypt erase extract fetch find fix generate get git gitignore give gunzip gzip have ignore init
  initialise initialize insert install join keep kill link list lower lowercase make mark merge minify mkdir move mv open pack
  point print prune pull purge push put raise rebuild remove rename repair replace rerun reset resize restart restore rm run
  save set show sort split stage start stash stop strip switch symlink sync tag tar tell touch truncate turn unpack untar
  unzip update upload uppercase wipe write zip bin chuck collect ditch dump flatten gather grab nuke shove spit stick take throw
  tidy toss trash`);
/** Those that change a text. */
const CHANGES =
  wordsIn(`add adjust alter append bump change comment correct decrease disable document double edit enable
  extend fix give halve handle have implement increase insert let lower make modify pin prepend put raise reduce refactor
  rephrase replace reword rewrite set shorten swap switch turn tweak uncomment update use wrap allow crank mention flip knock point slap stick tack
  toggle mark skip unpin reorder capitalise capitalize hide center centre`);
/** These start as a change does, and ask for none. */
const NO_CHANGE =
  /^(?:(?:give|let|update|point) (?:me|us|out)|add up|(?:have|give \S+) a (?:\w+ )?(?:look|go|try|read|review)|make (?:sure|sense|a (?:summary|list))|double.check|comment on|switch to|use (?:awk|jq|grep|python|perl|sql|\S+\.\w+ (?:to|as|for)))/;
const REMARK =
  /^(?:that|this|it|all|everything|the|my|there|tests?|looks?|works|done|lgtm|i|we|im|its|thats|\w{3,}ed|got|happy|ready|enough|end of)\b|^(?:\S+ ){1,3}(?:is|are|was|works?|looks?|pass(?:es)?)\b|^\w+$|^\S+['’]s |\b(?:done|ready|fixed|updated)$|^ship it/;
/** An order in the form of a fact: "the list goes in index.txt". */
const PLACES =
  /^(?:(?!and )[^\s,;]+ ){1,6}(?:(?:go(?:es)?|belongs?|should (?:go|end up)) (?:in|into|under) \S|(?:can|should|needs? to) (?:go|be (?:delet|remov)ed)(?:$|[,;.]| and))|^(?:the |all )*\S+s (?:files )?into \S|^(?:i )?(?:want|need) an? .*\b(?:in|as) \S+\.\w/;
const LEAVES = /^leave (?:me|us|an?) |^new (?:branch|folder|dir\w*|file) /;
/** These limit the order before them. */
const LIMITS = /^(?:(?:keep|leave) (?!an? |me |us |only |just )|make sure)/;
/** After "and", such a word is no verb: "the tmp and backup files". */
const NOUN = /^\w+ (?:files?|folders?|dirs?|ones|is|are|was|has|of)\b/;
/** As "release time: " is. */
const HEADING = /^[a-z' ]{1,40}: +/;
const JOINT =
  /(?:[,;.?!]+\s+|\s+[-–—+&]\s+|\s*\n\s*|\s+(?=and |then |so ))(?:(?:and|then|also|so|next|finally|afterwards|after that|please|pls|just|now|let'?s|(?:can|could) (?:you|u|we)|time to),?\s+)*/g;
const OPENING =
  /^(?:(?:please|pls|plz|hey|yo|ugh|oh|hm+|right|cool|sweet|yep|yeah|quick(?:ly)?|ok|okay|alright|so|good|great|nice|perfect|thanks|now|first|and|also|then|just|go ahead|let'?s|(?:can|could|would|will) (?:you|u|we)|(?:i(?: want| need|'d like)|need)(?: you)? to|gotta|help me|try to|time to)[,.!]?\s+)+/;
/** Here "just" is no mere opening. */
const NARROWS = /\b(?:just|only) commit (?=(?:the|my) (?!changes|work|lot|whole|rest)|\S+\.\w)/i;
const MAX_ITEM = 16;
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
export const isOrder = (clause: string): boolean =>
  VERBS.has(verbOf(clause)) ||
  CHANGES.has(verbOf(clause)) ||
  [PLACES, LEAVES].some((form) => form.test(clause.toLowerCase()));

export const isChange = (clause: string): boolean =>
  CHANGES.has(verbOf(clause)) && !NO_CHANGE.test(clause.toLowerCase());

/** As the first of "the tests pass, commit it" is. */
export const isRemark = (clause: string): boolean => !isOrder(clause) && REMARK.test(clause.toLowerCase());

const withoutOpening = (text: string): string => text.slice(OPENING.exec(inLowerCase(text))?.[0].length);

function withoutHeading(text: string): string {
  const heading = HEADING.exec(inLowerCase(text))?.[0] ?? '';
  const rest = withoutOpening(text.slice(heading.length));
  const title = heading.replace(':', '').toLowerCase();
  const takesText =
    (isOrder(title) && !/^(?:tidy|clean) /.test(title)) || /\b(?:message|msg|commit|say\w*)\b/.test(title);
  return isOrder(rest) && !takesText ? rest : text;
}

/** The orders in a request. "and" parts them only before a verb, so a list of files stays whole. */
export function clausesOf(request: string): string[] {
  const whole = request.replace(BULLET, '').replace(NARROWS, 'commit only ').trim();
  const text = withoutHeading(withoutOpening(whole)).replace(/[.?!]+$/, '');
  const clauses: string[] = [];
  let start = 0;
  for (const { 0: joint, index } of inLowerCase(unquoted(text)).matchAll(JOINT)) {
    const next = index + joint.length;
    const rest = text.slice(next).toLowerCase();
    const isVerb = isOrder(rest) && !rest.startsWith('in ') && (!NOUN.test(rest) || PLACES.test(rest));
    // In "jpgs and pngs go in img", the first part is no order yet.
    const isList =
      PLACES.test(rest) && !isOrder(text.slice(start, index)) && index - start < MAX_ITEM && !/[.!;]/.test(joint);
    if (((!isVerb || isList) && !/then|after|finally/.test(joint)) || LIMITS.test(rest.split(/[,;]/)[0] ?? ''))
      continue;
    clauses.push(text.slice(start, index));
    start = next;
  }
  return [...clauses, text.slice(start)].filter(Boolean);
}

import { namesIn } from '../../command/syntax/flags.js';

/** Words that start an order. */
const VERBS = new Set(
  namesIn(`add append archive back backup build bump bundle cd change check checkout chmod clean clear clone comment commit
    compile compress concatenate convert copy count create decompress dedupe delete drop empty extract fetch find fix
    generate get git gitignore give gunzip gzip have ignore init initialise initialize insert install keep link list
    lower lowercase make mark merge move open pack point print pull push put raise rebuild remove rename repair replace
    rerun restart run save set show sort split stage start stash strip switch symlink tag tar tell touch turn unpack untar
    unzip update uppercase write zip`),
);
/** Those that change a text. */
const CHANGES = new Set(
  namesIn(`add append bump change comment correct decrease disable double edit enable fix give handle have implement increase
    insert let lower make modify put raise reduce refactor replace rewrite set switch turn uncomment update use`),
);
const JOINT = /(?:[,;.]\s+|\s+(?=and |then ))(?:(?:and|then|also|next|finally|afterwards|after that|please),?\s+)*/gi;
const OPENING = /^(?:(?:please|ok|okay|now|first|and|also|then|just|(?:can|could|would) you),?\s+)+/i;
const QUOTED = /"[^"]*"|`[^`]*`|(?<!\w)'[^']*'(?!\w)/g;

/** The request with what it quotes blanked out, since those words are not its own. Positions stay. */
export const unquoted = (request: string): string => request.replace(QUOTED, (quote) => '"'.repeat(quote.length));

/** The first word, after any "in FILE". */
export const verbOf = (clause: string): string =>
  /^(?:in \S+ )?([a-z]+)(?=\s|$)/i.exec(clause)?.[1]?.toLowerCase() ?? '';

/** A clause may also only describe, as the first of "the limit is 5, raise it" does. */
export const isOrder = (clause: string): boolean => VERBS.has(verbOf(clause)) || CHANGES.has(verbOf(clause));

export const isChange = (clause: string): boolean =>
  CHANGES.has(verbOf(clause)) && !/^(?:give me|add up|use (?:awk|jq|grep|python|perl|sql))/i.test(clause);

/** The orders in a request. "and" parts them only before a verb, so a list of files stays whole. */
export function clausesOf(request: string): string[] {
  const text = request
    .trim()
    .replace(OPENING, '')
    .replace(/[.?!]+$/, '');
  const clauses: string[] = [];
  let start = 0;
  for (const { 0: joint, index } of unquoted(text).matchAll(JOINT)) {
    const next = index + joint.length;
    if (
      !VERBS.has(/^\w*(?=\s|$)/.exec(text.slice(next))?.[0].toLowerCase() ?? '') &&
      !/then|after|finally/i.test(joint)
    )
      continue;
    clauses.push(text.slice(start, index));
    start = next;
  }
  return [...clauses, text.slice(start)].filter(Boolean);
}

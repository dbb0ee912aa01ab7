/** Code, addresses and escaped marks, which stay as they are. */
const SETTLED = /`+[^`]*`+|\bhttps?:\/\/\S+|\\[*_]/;
/** A small model writes names with no backticks, and Markdown would eat their marks. */
const LITERALS = [
  /\b__[a-z]\w{0,40}__/, // __init__.py
  /(?<=\/)\*+(?=[/.])|\*\*(?=\/\*[.\w])|(?<!\*)\*(?=\.\w)/, // globs
  /(?<=\w)\*(?=\w)|(?<=\d)\*\*(?=\d)/, // 2*3*4
  /\\[.;(){}"'\\]/, // a shell's or a pattern's escape
];
const LITERAL = new RegExp(`(${SETTLED.source})|${LITERALS.map(({ source }) => source).join('|')}`, 'g');

/** Prose with those marks escaped. */
export function withLiteralMarks(prose: string): string {
  return prose.replace(LITERAL, (found, settled) => settled ?? found.replace(/[*_\\]/g, '\\$&'));
}

const QUOTED = /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?/.source;
const ODD_SPACE = new RegExp(`${QUOTED}|([\\p{Zs}\\u200b\\ufeff])`, 'gu');
const FENCE = /^(\s*)```.*(\n[\s\S]*\n)```\s*$/;

/** TOML or JSON without what copying it from a page brings along: a code fence, and odd spaces outside quotes. */
export function withoutPasteMarks(text: string): string {
  return text.replace(ODD_SPACE, (found, space?: string) => (space ? ' ' : found)).replace(FENCE, '$1$2');
}

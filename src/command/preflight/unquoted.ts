const HEREDOC = String.raw`(?<!<)(<<-?[ \t]*['"\\]?(\w+)['"]?.*\n)[^]*?(?:^\t*\2$|$(?![^]))`;
const QUOTED = new RegExp(String.raw`${HEREDOC}|\\[^]|'[^']*'?|"(?:\\[^]|[^"\\])*"?|(?<!\S)#.*`, 'gm');

/** The line at its own length, with quotes, escapes, comments and heredoc bodies blotted out. A rough reading. */
export function unquoted(source: string): string {
  return source.replace(QUOTED, (whole, heredocLine: string = '') => heredocLine.padEnd(whole.length, '"'));
}

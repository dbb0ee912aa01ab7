interface Difference {
  shells: RegExp;
  /** Tried on the line with its quoted text taken out, unless `inQuotes` is set. */
  pattern: RegExp;
  inQuotes?: boolean;
  what: string;
}

/** Lines are parsed as bash. Where a shell may read one another way, nothing is promised. */
const DIFFERENCES: Difference[] = [
  { shells: /^zsh$/, pattern: /(^|[\s/*])\^|#|[*?\]]\S{0,200}~|<\d*-\d*>/, what: 'a pattern or comment' },
  { shells: /^zsh$/, pattern: />&?!|>>[|&]|>&\||&[|!]|\{\w+\.\.\w+\.\./, what: 'an operator' },
  { shells: /^zsh$/, pattern: /[^\s'\\=]''[^\s']/, inQuotes: true, what: 'a doubled quote' },
  { shells: /^fish$/, pattern: /\\[a-zA-Z0-9]|`|\$[_{]|\{[^{}]*(\.\.|\s)|\{,|,[,}]|>[|?]|\(/, what: 'its syntax' },
  { shells: /^fish$/, pattern: /\\[\\'`]/, inQuotes: true, what: 'a backslash' },
  { shells: /^sh$/, pattern: /(?<!\$)\{[^{}]*(,|\.\.)|&>|\$_|\[\[|\(\(|\[\^/, what: 'syntax of bash' },
];

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;
const HEREDOC = /(<<-?\s*(['"]?)(\w+)\2[^\n]{0,500})\n(?:.*?\n)??\t*\3(?=\n|$)/gs;

/** Completes "cannot be undone: ...". */
export function dialectDoubt(source: string, shell: string, isTyped: boolean): string | undefined {
  if (!/^(bash|zsh|fish|sh)$/.test(shell)) return `the syntax of ${shell} is not known`;
  const line = source.replace(HEREDOC, '$1');
  const bare = line.replace(QUOTED, (text) => (/^\\\w/.test(text) ? text : '_'));
  const difference = DIFFERENCES.find(
    ({ shells, pattern, inQuotes }) => shells.test(shell) && pattern.test(inQuotes ? line : bare),
  );
  if (difference) return `${shell} may have its own reading of ${difference.what} here`;
  const expandable = line.replace(QUOTED, (text) => (text.startsWith('"') ? text.replace(/\\./g, '_') : '_'));
  const recalls = isTyped && /^(bash|zsh)$/.test(shell) && /(?<![[$])![^\s="]|^\^/.test(expandable);
  return recalls ? 'a ! in it may recall an earlier command' : undefined;
}

/** Whether each command runs only when all before it have succeeded. */
export function isChain(source: string): boolean {
  return !/[;\n!`()]|\|\||(?<![&>])&(?![&>])|\b(not|or|eval)\b/.test(source.trim());
}

/** Just enough of a language to see whether its prompt would ask for more. */
interface Dialect {
  /**
   * Matches each comment, and each quoted text in the group `text`. One that is never closed is the group `open`.
   * The group `command` is a line for the REPL itself, unless a statement is open.
   */
  inert: RegExp;
  /** What is missing from input in which those are blanked out. */
  lack(code: string): string | undefined;
}

function inert(comments: string, texts: string, openings: string): RegExp {
  return new RegExp(`${comments}|(?<text>${texts})|(?<open>${openings})`, 'gs');
}

const BLOCK_COMMENT = String.raw`/\*.*?\*/`;
const escapable = (quote: string): string => String.raw`${quote}(?:[^${quote}\\]|\\.)*${quote}`;
/** The REPL itself rejects a line that leaves such a quote open. */
const onOneLine = (quote: string): string => String.raw`${quote}(?:[^${quote}\\\n]|\\.)*${quote}`;
const NO_SEMICOLON = 'its last statement has no `;`';

const PYTHON: Dialect = {
  inert: inert(
    '#[^\\n]*',
    String.raw`'''(?:[^\\]|\\.)*?'''|"""(?:[^\\]|\\.)*?"""|(?!'''|""")(?:${onOneLine("'")}|${onOneLine('"')})`,
    `'''|"""`,
  ),
  lack: (code) => openBracket(code) ?? (/[:\\]\s*$/.test(code) ? 'its last line calls for another' : undefined),
};

const DIALECTS: Readonly<Record<string, Dialect>> = {
  python: PYTHON,
  ipython: PYTHON,
  node: {
    inert: inert(
      String.raw`//[^\n]*|${BLOCK_COMMENT}`,
      [onOneLine("'"), onOneLine('"'), escapable('`'), String.raw`(?<=^|[(,=:[!&|?;{\n] ?)${onOneLine('/')}`].join('|'),
      '`|/\\*',
    ),
    lack: openBracket,
  },
  sqlite3: {
    inert: inert(
      String.raw`--[^\n]*|${BLOCK_COMMENT}|(?<![^\n])(?<command>[.#][^\n]*)`,
      String.raw`'[^']*'|"[^"]*"|\x60[^\x60]*\x60|\[[^\]]*\]`,
      String.raw`['"\x60[]|/\*`,
    ),
    lack(code) {
      const trigger = code.split(/\bcreate\s+(?:temp\w*\s+)?trigger\b/i).slice(1);
      if (trigger.some((body) => !/;\s*end\s*;/i.test(body))) return 'a trigger has no `END;`';
      return /(?:^|;)\s*$/.test(code) ? undefined : NO_SEMICOLON;
    },
  },
  psql: {
    inert: inert(
      String.raw`--[^\n]*|${BLOCK_COMMENT}|\\(?!(?:g|gx|gset|gexec|gdesc|watch|crosstabview|r)\b)[^\n]*`,
      String.raw`\b[eE]${escapable("'")}|'[^']*'|"[^"]*"|(?<!\w)(?<tag>\$(?:[a-zA-Z_]\w*)?\$).*?\k<tag>`,
      String.raw`['"]|/\*|(?<!\w)\$(?:[a-zA-Z_]\w*)?\$`,
    ),
    lack: (code) =>
      /(?:^|;|\\[^\n]*|(?:^|\n)(?:\\\.|quit|exit|help))\s*$/.test(code) ? openBracket(code) : NO_SEMICOLON,
  },
  mysql: {
    inert: inert(
      String.raw`(?:-- |#)[^\n]*|${BLOCK_COMMENT}`,
      String.raw`${escapable("'")}|${escapable('"')}|\x60[^\x60]*\x60`,
      String.raw`['"\x60]|/\*`,
    ),
    lack: (code) =>
      /(?:^|;|\\\w[^\n]*|(?:^|\n)(?:use|source|status|help|quit|exit)\b[^\n]*)\s*$|\bdelimiter\b/i.test(code)
        ? undefined
        : NO_SEMICOLON,
  },
};

/** What the input lacks, if that REPL would wait for more after it. */
export function whyUnfinished(input: string, repl: string): string | undefined {
  const dialect = DIALECTS[repl];
  if (!dialect) return undefined;
  const pattern = new RegExp(dialect.inert);
  let code = '';
  let position = 0;
  for (let found = pattern.exec(input); found; found = pattern.exec(input)) {
    const { open, text, command } = found.groups ?? {};
    if (open) return `a ${open} is never closed`;
    code += input.slice(position, found.index);
    const isCode = command !== undefined && dialect.lack(code) !== undefined;
    if (isCode) pattern.lastIndex = found.index + 1;
    code += text || isCode ? '_' : ' ';
    position = pattern.lastIndex;
  }
  return dialect.lack((code + input.slice(position)).trimEnd());
}

function openBracket(code: string): string | undefined {
  const open: string[] = [];
  for (const [bracket] of code.matchAll(/[()[\]{}]/g)) {
    if ('([{'.includes(bracket)) open.push(bracket);
    else open.pop();
  }
  return open.length > 0 ? `a ${open.at(-1)} is never closed` : undefined;
}

/** No shell gives these a meaning, in quotes or out, however often the text is parsed. */
const INERT = /^[\w+/.,:@-][\w+/.,:@%=-]*$/;
const POSIX_SHELLS = new Set(['bash', 'zsh', 'sh', 'dash', 'ksh']);
/** Programs that read their arguments or their input as code, where the outer quotes are gone. */
const PARSES_AGAIN =
  /(?:^|[\s/;|&('"])(?:(?:ba|z|da|k|fi|c|tc|a|mo)?sh|ssh|su|runuser|eval|source|trap|alias|watch|xargs|parallel|script|flock|tmux|screen|at|crontab|let|[gm]?awk|sed|perl|ruby|node|php|python[\d.]*|make|expect|osascript|sudo\s+-\w*[is]|env\s+-\w*S)(?=$|[\s;|&)'"])/;
/** Where these have begun, quotes follow other rules. */
const OTHER_RULES = /^(?:`|\$[('[]|\$\{(?!\w+\})|<<(?!<)|\(\(|\[\[)/;

type Quote = '' | "'" | '"';

/** Spells `value` so that it is plain text at `position` in the command. Undefined when that cannot be assured. */
export function spellInCommand(value: string, command: string, position: number, shell: string): string | undefined {
  // As part of a variable's name or of an escape, the value would be read as something else.
  if (/(?:\$\{?\w*|\\)$/.test(command.slice(Math.max(0, position - 256), position))) return undefined;
  if (INERT.test(value)) return value;
  const isFish = shell === 'fish';
  if (!isFish && !POSIX_SHELLS.has(shell)) return undefined;
  if (PARSES_AGAIN.test(command) || /[^\P{C}\n]/u.test(value)) return undefined;
  const quote = quoteAt(command, position, isFish);
  if (quote === undefined) return undefined;
  const escaped = isFish ? value.replace(/['\\]/g, '\\$&') : value.replaceAll("'", `'"'"'`);
  return quote === "'" ? escaped : `${quote}'${escaped}'${quote}`;
}

/** The quote that is open at that position. Undefined where other rules hold, as in a here-document. */
export function quoteAt(command: string, position: number, isFish: boolean): Quote | undefined {
  let quote: Quote = '';
  for (let index = 0; index < position; index++) {
    const character = command[index];
    if (character === '\\' && (quote !== "'" || isFish)) index++;
    else if (character === quote) quote = '';
    else if (quote === "'") continue;
    else if (command.startsWith('<<<', index)) index += 2;
    else if (OTHER_RULES.test(command.slice(index, index + 80))) return undefined;
    else if (quote === '"') continue;
    else if (character === '#' && /^$|[\s;&|()]/.test(command.charAt(index - 1))) return undefined;
    else if (character === "'" || character === '"') quote = character;
  }
  return quote;
}

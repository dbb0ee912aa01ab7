import { PROMPT_SIGNS } from '../observe/prompts.js';

const OWN_NAMES = ['ai', 'fix'];

/**
 * What was typed at a bash prompt, from the text that the prompt and the typing drew. Undefined when it began with a
 * space, or when the prompt's end cannot be found: in doubt a command is private.
 */
export function typedAfterPrompt(drawn: string, promptTail: string): string | undefined {
  const [first, ...later] = drawn.matchAll(promptEnd(promptTail));
  if (!first) return undefined;
  const after = ({ index, 0: end }: RegExpExecArray): string => drawn.slice(index + end.length);
  if ([first, ...later].some((found) => /^[ \t]/.test(after(found)))) return undefined;
  // The upper row of a prompt can hold the same sign.
  const lastRow = [first, ...later].find(({ index }) => !drawn.trimEnd().includes('\n', index)) ?? first;
  return after(lastRow).trimEnd() || undefined;
}

/** Whether a command line calls panemate. `names` are those of its short names that the user has not taken. */
export function isOwnCommand(text: string, names: readonly string[] = OWN_NAMES): boolean {
  const unquoted = text.replace(/'[^']*'|"(?:[^"\\`$]|\\.|\$(?!\())*"/g, '_');
  const program = [String.raw`(?:\S*/)?panemate(?:\.js)?`, ...names].join('|');
  const lead = String.raw`(?:\w+=\S*|command|noglob|time|env|npx|(?:\S*/)?node)\s+`;
  return new RegExp(String.raw`(?:^|[|;&(\x60])\s*(?:${lead})*(?:${program})(?![^\s;|&)\x60])`).test(unquoted);
}

function promptEnd(promptTail: string): RegExp {
  const visible = promptTail.replace(/\\\[.*?\\\]|^(?:(?!\\\[).)*?\\\]/gs, '');
  const [, sign = '', spaces = ''] = /(\\\$|\\?.)( *)$/su.exec(visible) ?? [];
  if (sign === '\\$') return new RegExp(`[$#]${spaces}`, 'gu');
  // Anything else may be the end of an escape or a substitution, which draws who knows what.
  const isLiteral = /^[^\w\s\\)}`]$/u.test(sign);
  const signs = isLiteral ? `\\u{${sign.codePointAt(0)?.toString(16)}}` : PROMPT_SIGNS;
  return new RegExp(`[${signs}]${isLiteral ? spaces : spaces || ' '}`, 'gu');
}

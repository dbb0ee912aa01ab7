import type { CommandRecord } from '../core/shell.js';
import type { SecretVault } from '../privacy/secrets/vault.js';
import type { Lesson } from '../store/learnt-fixes.js';
import { isErrorLine } from '../terminal/output/error-lines.js';

const LINES_AT_EACH_END = 3;
const MAX_LINE_LENGTH = 300;
const MAX_COMMAND_LENGTH = 4000;
const WITHHELD = /REDACTED_/i;

/** What differs from one run to the next: times, durations, addresses, ids, and places in a source file. */
const PASSING =
  /\d{4}-\d\d-\d\d[T ]?[\d:_.]*Z?|\d\d:\d\d:\d\d[.,\d]*|\b[\d.]+ ?(?:ms|s|seconds)\b|\b0x[\da-f]+|\b[\da-f]{12,}\b|(?<=\b(?:pid|process|line)[ :=]{1,2})\d+|(?<=\.[a-z]{1,4}):\d+:\d+|(?<=\/tmp[./])\w{6,}/gi;

type Failed = Pick<CommandRecord, 'command' | 'output'>;

/** What may be stored of a repair. Undefined when it, or the failed command, holds a secret. */
export function lessonOf({ command, output }: Failed, repair: string, vault: SecretVault): Lesson | undefined {
  // The output goes first, since it may show a bare word of a command to be a secret.
  const error = signatureOf(vault.redact(output).text);
  const isUnfit = (text: string): boolean =>
    text.length > MAX_COMMAND_LENGTH || WITHHELD.test(text) || vault.holdsSecret(text);
  if (repair === command || isUnfit(command) || isUnfit(repair) || (!command && error.length === 0)) return undefined;
  return { command, error, repair };
}

export function sharesWord(one: string, other: string): boolean {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d_][\p{L}\d_.-]+[\p{L}\d_]/gu) ?? [];
  const words = new Set(wordsOf(other));
  return wordsOf(one).some((word) => words.has(word));
}

/** A line with a secret is left out whole: the rest are enough to know the error by. */
function signatureOf(redacted: string): string[] {
  const lines = [...new Set(linesOf(redacted.replace(/^.*REDACTED_.*$/gm, '')))];
  const errors = lines.filter(isErrorLine);
  if (errors.length === 0) return lines.slice(-LINES_AT_EACH_END);
  // In a short output the cause may stand above a line that says only "Error 1".
  const upToLast = lines.slice(0, lines.findLastIndex(isErrorLine) + 1);
  if (upToLast.length <= LINES_AT_EACH_END) return upToLast;
  return [...new Set([...errors.slice(0, LINES_AT_EACH_END), ...errors.slice(-LINES_AT_EACH_END)])];
}

export function linesOf(output: string): string[] {
  return output
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim().slice(0, MAX_LINE_LENGTH).replace(PASSING, '#'))
    .filter((line) => /[\p{L}\d]/u.test(line));
}

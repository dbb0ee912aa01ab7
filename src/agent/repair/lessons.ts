import type { Repair } from '../../command/repair/failed-line.js';
import type { CommandRecord } from '../../core/shell.js';
import type { SecretVault } from '../../privacy/secrets/vault.js';
import { type Lesson, listLearntFixes } from '../../store/learnt-fixes.js';
import { isErrorLine } from '../../terminal/output/error-lines.js';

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

/** The newest repair that succeeded for this error. With no output, the same command stands for the same error. */
export function recallRepair(failed: CommandRecord, stateFolder: string): (Repair & { id: string }) | undefined {
  const lines = new Set(linesOf(failed.output));
  const showsError = ({ error }: Lesson): boolean => error.length > 0 && error.every((line) => lines.has(line));
  const fixes = listLearntFixes(stateFolder);
  const isBlind = (fix: Lesson): boolean =>
    failed.outputSeen === 'missing' || (fix.error.length === 0 && lines.size === 0);
  const same = fixes.filter((fix) => fix.command === failed.command && (isBlind(fix) || showsError(fix)));
  for (const fix of [...same, ...fixes.filter(showsError)]) {
    const command = carriedOver(fix, failed.command);
    if (command) return { id: fix.id, command, reason: `this worked on ${fix.time.slice(0, 10)}` };
  }
  return undefined;
}

/** A repair that prepared for the old command can prepare for a new one. One that rewrote it cannot. */
function carriedOver({ command: old, repair }: Lesson, command: string): string | undefined {
  if (old === command || !old) return repair;
  if (repair.endsWith(` && ${old}`)) return repair.slice(0, -old.length) + command;
  const [program = ''] = old.split(' ');
  return command.startsWith(`${program} `) && !sharesWord(repair, old) ? repair : undefined;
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

function linesOf(output: string): string[] {
  return output
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim().slice(0, MAX_LINE_LENGTH).replace(PASSING, '#'))
    .filter((line) => /[\p{L}\d]/u.test(line));
}

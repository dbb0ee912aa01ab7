import type { SimpleCommand, Word } from '../syntax/command.js';
import { readFlags } from '../syntax/flags.js';
import { isNamedIn, openingOf } from './blame.js';
import { type FailedLine, mentions, pathStats, type Repair, repairOf, spanOf } from './failed-line.js';
import { FLAG_IS_LATE } from './signs.js';
import { USUAL_SUBCOMMANDS } from './vocabulary.js';

/** Two operands the wrong way round, as the files or the verb show. */
export function swappedOperands(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { program = '', args } = command;
  const { operands, has } = readFlags(args, { values: '-A -B -C -m -t -g' });
  const [first, second, third] = operands;
  if (!first || !second || third) return undefined;
  const exists = (word: Word): boolean => pathStats(word, failed) !== undefined;
  const isVerb = (word: Word): boolean => USUAL_SUBCOMMANDS.has(word.text);
  const isSwapped = /^(?:[ef]?grep|rg|ag)$/.test(program)
    ? !has('-e -f --regexp --file') && exists(first) && !exists(second) && isNamedIn(openingOf(failed), second)
    : program === 'ln'
      ? !exists(first) && exists(second) && !pathStats(second, failed)?.isDirectory()
      : program === 'service'
        ? isVerb(first) && !isVerb(second)
        : program === 'systemctl' && !isVerb(first) && isVerb(second) && isNamedIn(openingOf(failed), first);
  const [one, other] = [spanOf(failed.text, first), spanOf(failed.text, second)];
  if (!isSwapped || !one || !other || failed.exitCode === 0) return undefined;
  const part = (start?: number, end?: number): string => failed.text.slice(start, end);
  const swapped = part(other.start, other.end) + part(one.end, other.start) + part(one.start, one.end);
  return repairOf(part(0, one.start) + swapped + part(other.end), `${program} takes them the other way round`);
}

/** `git log README.md -p`. */
export function lateFlag(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { text, output = [] } = failed;
  // When git does not know a flag, it says more than one row.
  const isTerse = command.program === 'git' && openingOf(failed).length === 1;
  const complaint = output.find((row) => FLAG_IS_LATE.test(row)) ?? (isTerse ? openingOf(failed)[0] : '');
  const late = command.args.find(({ text }) => text.startsWith('-') && mentions(complaint ?? '', text));
  const before = late ? command.args.slice(0, command.args.indexOf(late)) : [];
  const operand = before.find((word) => pathStats(word, failed));
  const [to, from] = [operand && spanOf(text, operand), late && spanOf(text, late)];
  if (!to || !from) return undefined;
  const moved = `${text.slice(from.start, from.end)} ${text.slice(to.start, from.start).trimEnd()}`;
  return repairOf(text.slice(0, to.start) + moved + text.slice(from.end), `${late?.text} has to come first`);
}

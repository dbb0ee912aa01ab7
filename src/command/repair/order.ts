import type { SimpleCommand, Word } from '../syntax/command.js';
import { readFlags } from '../syntax/flags.js';
import { isNamedIn, openingOf } from './blame.js';
import { type FailedLine, mentions, pathStats, type Repair, repairOf, spanOf } from './failed-line.js';
import { remoteNames } from './names.js';
import { FLAG_IS_LATE, SEARCHES } from './signs.js';
import { USUAL_SUBCOMMANDS } from './vocabulary.js';

type IsSwapped = (first: Word, second: Word, failed: FailedLine) => boolean | undefined;

const isVerb = (word: Word): boolean => USUAL_SUBCOMMANDS.has(word.text);
const isFileFirst: IsSwapped = (first, second, failed) => pathStats(first, failed) && !pathStats(second, failed);

const ORDERS: [RegExp, IsSwapped][] = [
  [SEARCHES, (first, second, failed) => isFileFirst(first, second, failed) && isNamedIn(openingOf(failed), second)],
  // `.` is a program of jq.
  [
    /^(?:sed|[gm]?awk|[jy]q)$/,
    (first, second, failed) => isFileFirst(first, second, failed) && pathStats(first, failed)?.isFile(),
  ],
  [
    /^chmod$/,
    (first, second, failed) =>
      isFileFirst(first, second, failed) && /^(?:[0-7]{3,4}|[ugoa]*[+=][rwx]+)$/.test(second.text),
  ],
  [/^ln$/, (first, second, failed) => isFileFirst(second, first, failed) && !pathStats(second, failed)?.isDirectory()],
  [/^service$/, (first, second) => isVerb(first) && !isVerb(second)],
  [/^systemctl$/, (first, second, failed) => !isVerb(first) && isVerb(second) && isNamedIn(openingOf(failed), first)],
];

const isRemoteLast: IsSwapped = (first, second, { facts }) => {
  const remotes = remoteNames(facts.cwd);
  return remotes.includes(second.text) && !remotes.includes(first.text) && /^\w[\w/-]*$/.test(first.text);
};

/** Two operands the wrong way round, as the files or the verb show. */
export function swappedOperands(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { program = '', args } = command;
  const isRemote = program === 'git' && /^(?:push|pull|fetch)$/.test(args[0]?.text ?? '');
  const { operands, has } = readFlags(args.slice(isRemote ? 1 : 0), { values: '-A -B -C -m -t -g' });
  const [first, second, third] = operands;
  if (!first || !second || third || (program !== 'ln' && has('-e -f --regexp --file --from-file'))) return undefined;
  const isSwapped = isRemote
    ? isRemoteLast(first, second, failed)
    : ORDERS.find(([on]) => on.test(program))?.[1](first, second, failed);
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

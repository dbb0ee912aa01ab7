// The program rejects a word and suggests none, but a name that exists here is near.
import type { SimpleCommand, Word } from '../syntax/command.js';
import { namesIn } from '../syntax/flags.js';
import { isNamedIn, openingOf, rejectedWords, unknownSubcommand } from './blame.js';
import {
  type FailedLine,
  mentions,
  nameOf,
  pathStats,
  type Repair,
  repairOf,
  withName,
  withWord,
} from './failed-line.js';
import { synonymAmong } from './meaning.js';
import { completedNames, listedFlags, listedNames, manualNames, projectNames, repositoryNames } from './names.js';
import { RUNS_SCRIPTS } from './signs.js';
import { differInNumbers, haveSameLetters, meantAmong } from './slips.js';
import { REMOVES_BY, USUAL_SUBCOMMANDS } from './vocabulary.js';

const TAKES_REFS = namesIn('checkout switch merge rebase push pull fetch log show diff reset cherry-pick revert');
const DELETING_FLAG = /^(?:-[dD]|--delete)$/;
/** The word after these is a new name, or no name. */
const NAMING_FLAG = /^(?:-[bBcCmSG]|--orphan|--grep|--author)$/;

export function mistypedTask(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { program = '', args } = command;
  const subcommand = unknownSubcommand(command, failed)?.word;
  const opening = RUNS_SCRIPTS.has(program) ? [] : openingOf(failed).slice(0, 1);
  const rejected = rejectedWords(command, failed.output ?? []);
  for (const word of args.filter((one) => one === subcommand || rejected.includes(one) || isNamedIn(opening, one))) {
    if (word.text.startsWith('-') || (!rejected.includes(word) && pathStats(word, failed))) continue;
    const before = args.slice(0, args.indexOf(word)).findLast(({ text }) => !text.startsWith('-'));
    if (RUNS_SCRIPTS.has(program) && before && !before.text.startsWith('ru')) continue;
    const names = projectNames(command, failed.facts.cwd);
    const needsRun = program === 'npm' && !before;
    const meant = names.includes(word.text)
      ? needsRun && word === subcommand && word.text
      : meantAmong(word.text, names);
    // `npm isntall` is npm's own, whatever the scripts are called.
    if (!meant || (needsRun && meant === 'install')) continue;
    return repairOf(withName(failed.text, word, needsRun ? ['run', meant] : [meant]), `the project has ${meant}`);
  }
  return undefined;
}

export async function mistypedSubcommand(command: SimpleCommand, failed: FailedLine): Promise<Repair | undefined> {
  const { word, parent = '', isRejected } = unknownSubcommand(command, failed) ?? {};
  if (!word) return undefined;
  const listed = listedNames(failed.output ?? [], parent).filter((name) => name !== word.text);
  const removal = Object.keys(REMOVES_BY).filter((name) => isRejected && REMOVES_BY[name]?.includes(parent));
  const isOpen = isRejected && !/ run(?:-script)?$/.test(parent);
  const documented = async (): Promise<string[]> =>
    (await manualNames(command, failed.facts)).filter((name) => !name.startsWith('-'));
  const slips = word.text.length > 7 ? 2 : 1;
  const meant =
    synonymAmong(word.text, [...listed, ...removal]) ??
    meantAmong(word.text, listed) ??
    (isOpen &&
      (meantAmong(word.text, [...USUAL_SUBCOMMANDS], slips) ?? meantAmong(word.text, await documented(), slips)));
  return repairOf(meant && withName(failed.text, word, [meant]), `${parent} knows no ${word.text}`);
}

/** The program names the word or only prints its help, and its completion file has a near one. */
export function mistypedCompletion(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { output = [], exitCode, facts } = failed;
  const showsHelp = exitCode !== 0 && output.filter((row) => /^\s+--?\w.*\s\s\S/.test(row)).length > 1;
  const rejected = unknownSubcommand(command, failed);
  const words = command.args.filter(({ value = '' }) => /^[a-z][\w-]*$/.test(value));
  const word = rejected?.isRejected ? rejected.word : showsHelp && words[0];
  if (!word || pathStats(word, failed) || (!rejected?.isRejected && isNamedIn(output, word))) return undefined;
  const names = completedNames(command, facts);
  // With a known subcommand further on, this word is some flag's value.
  const isValue = !rejected?.isRejected && words.some(({ text }) => names.includes(text));
  const meant = !isValue && meantAmong(word.text, names, 1);
  return repairOf(meant && withName(failed.text, word, [meant]), `${command.program} knows no ${word.text}`);
}

/** An operand or the value of a flag, where the error lists the choices. */
export function mistypedChoice(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { text, output = [] } = failed;
  const rejected = rejectedWords(command, output);
  const listed = listedNames(output, '\0').filter((name) => !command.args.some(({ text }) => text === name));
  for (const word of command.args.toReversed()) {
    const [, flag = '', value = ''] = /^(--[\w-]+=)?(\w.*)$/.exec(word.value ?? '') ?? [];
    const isBlamed = flag ? mentions(openingOf(failed)[0] ?? '', value) : rejected.includes(word);
    const meant = isBlamed && meantAmong(value, listed);
    if (meant) return repairOf(withWord(text, word, flag + meant), `${command.program} knows no ${value}`);
  }
  return undefined;
}

export async function mistypedFlag(command: SimpleCommand, failed: FailedLine): Promise<Repair | undefined> {
  const { text, output = [], facts } = failed;
  const rejected = rejectedWords(command, output);
  const isBlamed = (word: Word): boolean =>
    rejected.includes(word) || (word.text.length > 4 && isNamedIn(openingOf(failed).slice(0, 1), word));
  for (const word of command.args.filter(({ text }) => text.startsWith('-'))) {
    const name = nameOf(word);
    const long = name === '-h' && command.args.length === 1 ? '--help' : /^-\w{3}/.test(name) && `-${name}`;
    if (long && openingOf(failed).some((row) => mentions(row, long) && !/^\s/.test(row))) {
      return repairOf(withName(text, word, [long]), `${command.program} spells it ${long}`);
    }
    if (!isBlamed(word)) continue;
    const listed = listedFlags(rejected.includes(word) ? output : output.filter((row) => row !== openingOf(failed)[0]));
    // A flag that is listed is known, and the error is about something else.
    if (!rejected.includes(word) && listed.includes(name)) continue;
    const others = listed.filter((flag) => flag !== name);
    const meant =
      meantAmong(name, others) ??
      (name.length > 4 &&
        meantAmong(
          name,
          (await manualNames(command, facts)).filter((one) => one.startsWith('-')),
          name.length > 7 ? 2 : 1,
        ));
    if (meant) return repairOf(withName(text, word, [meant]), `${command.program} has ${meant}, and no ${name}`);
  }
  return undefined;
}

export function mistypedGitName(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const deletes = command.args.some(({ text }) => DELETING_FLAG.test(text));
  for (const { word, names } of unknownGitNames(command, failed)) {
    // `topic2` is another branch than `topic1`.
    const others = names.filter((other) => !differInNumbers(word.text, other));
    const meant = synonymAmong(word.text, others) ?? meantAmong(word.text, others, word.text.length > 5 ? 2 : 1, false);
    if (!meant || (deletes && !haveSameLetters(word.text, meant))) continue;
    return repairOf(withName(failed.text, word, [meant]), `the repository has ${meant}, and no ${word.text}`);
  }
  return undefined;
}

/** The words that git's error names and that are no branch, tag, remote or file, with the names that it has. */
export function unknownGitNames(
  { program, args }: SimpleCommand,
  failed: FailedLine,
): { word: Word; names: string[] }[] {
  // With a flag such as -C before the subcommand, the repository may be another one.
  const [subcommand = '', ...rest] = args.map(({ text }) => text);
  const takesRefs = TAKES_REFS.includes(subcommand) || (subcommand === 'branch' && DELETING_FLAG.test(rest[0] ?? ''));
  if (program !== 'git' || !takesRefs) return [];
  const names = repositoryNames(failed.facts.cwd);
  return args
    .slice(1)
    .filter((word, at) => /^\w[\w-]*(?:[./][\w-]+)*$/.test(word.text) && !NAMING_FLAG.test(args[at]?.text ?? ''))
    .filter((word) => isNamedIn(openingOf(failed), word) && !names.includes(word.text) && !pathStats(word, failed))
    .map((word) => ({ word, names }));
}

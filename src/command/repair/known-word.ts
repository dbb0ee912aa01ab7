// The program rejects a word and suggests none, but a name that exists here is near.
import { nearest } from '../../core/nearest.js';
import type { SimpleCommand } from '../syntax/command.js';
import { isNamedIn, openingOf, rejectedWords, unknownSubcommand, usageRows } from './blame.js';
import { type FailedLine, mentions, pathStats, type Repair, repairOf, withName, withWord } from './failed-line.js';
import { isFairGuess, synonymAmong } from './meaning.js';
import { completedNames, listedNames, manualNames, projectNames } from './names.js';
import { RUNS_SCRIPTS } from './signs.js';
import { meantAmong } from './slips.js';
import { REMOVES_BY, USUAL_SUBCOMMANDS } from './vocabulary.js';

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
  const listed = listedNames(usageRows(command, failed), parent).filter((name) => name !== word.text);
  const removal = Object.keys(REMOVES_BY).filter((name) => isRejected && REMOVES_BY[name]?.includes(parent));
  const isOpen = isRejected && !/ run(?:-script)?$/.test(parent);
  const meant =
    synonymAmong(word.text, [...listed, ...removal]) ??
    meantAmong(word.text, listed) ??
    soleNeighbour(word.text, listed) ??
    (isOpen && (await unlistedSubcommand(word.text, command, failed)));
  return repairOf(meant && withName(failed.text, word, [meant]), `${parent} knows no ${word.text}`);
}

/** With no list in the error: one that programs share, as this one spells it, or one of its manual page. */
async function unlistedSubcommand(
  name: string,
  command: SimpleCommand,
  { facts }: FailedLine,
): Promise<string | undefined> {
  const slips = name.length > 7 ? 2 : 1;
  // With the same start, the end may be further off: `instaa`.
  const alike = [...USUAL_SUBCOMMANDS].filter((one) => one.length >= name.length && one.startsWith(name.slice(0, 4)));
  const usual =
    meantAmong(name, [...USUAL_SUBCOMMANDS], slips) ?? (name.length > 4 ? meantAmong(name, alike, 2) : undefined);
  const own = completedNames(command, facts);
  const respelt = own.includes(usual ?? name) ? undefined : synonymAmong(usual ?? name, own);
  if (usual) return respelt ?? usual;
  const documented = (await manualNames(command, facts)).filter((one) => !one.startsWith('-'));
  return meantAmong(name, documented, slips);
}

/** A word too short to tell by its letters, when the error's own list has just one name near it. */
function soleNeighbour(name: string, listed: string[]): string | undefined {
  const [sole, rival] = new Set(
    listed.filter((one) => one.startsWith(name) || (one.length > 1 && nearest(name, [one], 1))),
  );
  const isShort = name.length > 1 && name.length < 4 && !USUAL_SUBCOMMANDS.has(name);
  return sole && !rival && isShort && isFairGuess(name, sole) ? sole : undefined;
}

/** `git add.`, `git commit-m`, `git cherry pick`. */
export function respacedSubcommand({ args }: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { text, output = [] } = failed;
  const [word, next] = args;
  if (!word?.end || pathStats(word, failed)) return undefined;
  const [, verb = '', rest = ''] = /^([a-z]+)(\.|-[a-z]{0,2}|--[a-z-]+)$/i.exec(word.text) ?? [];
  const isStart = output.some((row) => rest.length > 2 && new RegExp(`${word.text}\\w`).test(row));
  if (USUAL_SUBCOMMANDS.has(verb) && isNamedIn(openingOf(failed), word) && !isStart)
    return repairOf(withName(text, word, [verb, rest]), 'a space is missing');
  const joined = `${word.text}-${next?.text}`;
  const isSplit =
    next?.end && USUAL_SUBCOMMANDS.has(joined) && [word, next].some((one) => isNamedIn(openingOf(failed), one));
  return repairOf(
    !!isSplit && withWord(text.slice(0, word.end) + text.slice(next.end), word, joined),
    `it is spelt ${joined}`,
  );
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

import type { ShellFacts } from '../../core/shell.js';
import { turnsPagerOff } from '../pagers.js';
import { rateLasting, ratePrefix } from '../risk/assignments.js';
import { fitsWildcard } from '../risk/glob.js';
import { rateRedirect } from '../risk/rate-redirects.js';
import { firstSite } from '../risk/site.js';
import type { Assignment, CommandLine, SimpleCommand, Word } from '../syntax/command.js';
import { mayRunComments } from '../syntax/fragments.js';
import { parseCommandLine } from '../syntax/parse.js';

/** Whether the patterns cover every command of the line, and the line holds nothing else that acts. */
export function isAllowed(source: string, patterns: readonly string[], facts?: ShellFacts): boolean {
  const line = parseCommandLine(source, facts?.aliases);
  const leaves = leavesOf(line);
  if (leaves.length === 0 || !isPlain(line, facts)) return false;
  const wanted = patterns.map((pattern) => leavesOf(parseCommandLine(pattern, facts?.aliases)));
  const lone = wanted.flatMap((parts) => (parts.length === 1 && parts[0]?.context.wrappers.length === 0 ? parts : []));
  const covers = (part: SimpleCommand, leaf: SimpleCommand): boolean => {
    const [partChain, leafChain] = [chainOf(part), chainOf(leaf)];
    const outer = leafChain.length - partChain.length;
    const fitsAt = (command: SimpleCommand, index: number): boolean =>
      (index < outer ? lone : [partChain[index - outer] as SimpleCommand]).some((pattern) => starts(pattern, command));
    return outer >= 0 && leafChain.every(fitsAt);
  };
  // A pattern of several commands, as an alias can be, counts only where all of them are found.
  const whole = wanted.filter((parts) => parts.every((part) => leaves.some((leaf) => covers(part, leaf)))).flat();
  return leaves.every((leaf) => whole.some((part) => covers(part, leaf)));
}

function leavesOf({ commands }: CommandLine): SimpleCommand[] {
  const named = commands.filter((command) => command.name);
  const wrappers = new Set(named.flatMap((command) => command.context.wrappers));
  return named.filter((command) => !wrappers.has(command));
}

function chainOf(command: SimpleCommand): SimpleCommand[] {
  return [...command.context.wrappers, command];
}

function isPlain(line: CommandLine, facts?: ShellFacts): boolean {
  if ([line.errors, line.doubts, line.functions, line.arithmeticNames].some((list) => list.length > 0)) return false;
  const acts = (command: SimpleCommand): boolean =>
    command.context.inArithmetic ||
    command.redirects.some(
      (redirect) => rateRedirect(redirect, redirect.target, command, firstSite(facts)).length > 0,
    ) ||
    (!command.name && command.assignments.some((each) => rateLasting(each, facts?.environment ?? {}).length > 0));
  return !mayRunComments(line, facts?.program) && !line.commands.some(acts);
}

/** Whether the command starts with the pattern's words. A wrapper inside a pattern must have no others. */
function starts(pattern: SimpleCommand, command: SimpleCommand): boolean {
  const [wanted, given] = [wordsOf(pattern), wordsOf(command)];
  const spelled = ({ name, values }: Assignment): string => `${name}=${values.map((word) => word.text)}`;
  const isSanctioned = (assignment: Assignment): boolean =>
    ratePrefix(assignment).length === 0 || pattern.assignments.map(spelled).includes(spelled(assignment));
  if (!pattern.wraps && wanted.at(-1)?.text === '*') wanted.pop();
  return (
    (!pattern.wraps || wanted.length === given.length) &&
    command.assignments.every(isSanctioned) &&
    wanted.every((word, index) => fitsWord(word, given[index]))
  );
}

function wordsOf({ name, program = '', args }: SimpleCommand): Word[] {
  return [...(name ? [name] : []), ...args.filter((word) => !turnsPagerOff(program, word.text))];
}

function fitsWord(pattern: Word, word: Word | undefined): boolean {
  if (word === undefined || pattern.text === word.text) return word !== undefined;
  const climbsOut = word.text.split('/').includes('..');
  return word.value !== undefined && !climbsOut && fitsWildcard(pattern.text, word.value);
}

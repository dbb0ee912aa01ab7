import { join, resolve } from 'node:path';
import { nearest } from '../../core/nearest.js';
import { namesInFolder, targetStats } from '../../system/names.js';
import { isExecutable } from '../../system/programs.js';
import { builtinsOf, isBuiltin } from '../preflight/builtins.js';
import { findExecutable, pathFolders, SYSTEM_FOLDERS } from '../preflight/executables.js';
import { escaped, type FailedLine, mentions, type Repair, spanOf, withWord } from './failed-line.js';
import { IS_INSTALLABLE, NO_SUCH_PROGRAM, REJECTS_WORD, SUBCOMMANDS, WELL_KNOWN } from './signs.js';
import { differInNumbers, haveSameLetters, isMisspelling, likeliest } from './slips.js';

const NOT_FOUND_STATUS = 127;

export function mistypedProgram(failed: FailedLine): Repair | undefined {
  const { line, facts, output, exitCode } = failed;
  let { text } = failed;
  const unknown: string[] = [];
  // From the right, so that the places of the other words hold.
  for (const command of failed.commands.toSorted((a, b) => (b.name?.end ?? 0) - (a.name?.end ?? 0))) {
    const name = command.name?.value;
    if (!command.name || !name || facts.aliases.has(name)) continue;
    if (isBuiltin(name, facts.program) || facts.functions.has(name) || line.functions.includes(name)) continue;
    if (findExecutable(name, [...pathFolders(facts), ...SYSTEM_FOLDERS])) continue;
    const isBlamed = output?.some((row) => NO_SUCH_PROGRAM.test(row) && mentions(row, name));
    const meant = (isBlamed || exitCode === NOT_FOUND_STATUS) && meantBy(name, failed);
    const repaired = meant && withWord(text, command.name, meant);
    if (!repaired) continue;
    text = repaired;
    unknown.unshift(name);
  }
  return unknown.length > 0 ? { command: text, reason: `no program is called ${unknown.join(' or ')}` } : undefined;
}

/** `$ git status`, as copied from a web page. */
export function pastedPrompt({ text }: FailedLine): Repair | undefined {
  const command = text.replace(/^\s*(?:[$%❯] +)+(?=\S)/, '');
  return command === text || text.includes('\n') ? undefined : { command, reason: 'a prompt was pasted with it' };
}

/** `gi tstatus`. */
export function misplacedSpace({ text, commands, output = [] }: FailedLine): Repair | undefined {
  for (const { name, args } of commands) {
    const start = name && spanOf(text, name)?.start;
    const isBlamed = output.some((row) => NO_SUCH_PROGRAM.test(row) && mentions(row, name?.text ?? ''));
    const meant = isBlamed && takenApart(`${name?.text}${args[0]?.text}`);
    if (!meant || start === undefined || !args[0]?.end) continue;
    return {
      command: text.slice(0, start) + meant.join(' ') + text.slice(args[0].end),
      reason: 'a space is misplaced',
    };
  }
  return undefined;
}

/** `gitstatus` as a program and one of its usual subcommands. */
function takenApart(joined: string): [string, string] | undefined {
  const [program] =
    Object.entries(SUBCOMMANDS).find(
      ([program, names]) => joined.startsWith(program) && names.includes(joined.slice(program.length)),
    ) ?? [];
  return program ? [program, joined.slice(program.length)] : undefined;
}

/** `git git status`. */
export function doubledProgram({ text, commands, output = [] }: FailedLine): Repair | undefined {
  for (const { name, args } of commands) {
    if (!name?.end || !args[0]?.end || args[0].text !== name.text || args.length < 2) continue;
    if (!output.some((row) => REJECTS_WORD.test(row))) continue;
    return { command: text.slice(0, name.end) + text.slice(args[0].end), reason: `${name.text} was typed twice` };
  }
  return undefined;
}

/** Shell text. */
function meantBy(name: string, { facts, output = [] }: FailedLine): string | undefined {
  if (isExecutable(join(facts.cwd, name))) return `./${escaped(name)}`;
  const folders = pathFolders(facts);
  const ownNames = new Set([...facts.aliases.keys(), ...facts.functions, ...builtinsOf(facts.program)]);
  const runs = (other: string): boolean => ownNames.has(other) || findExecutable(other, folders) !== undefined;
  const [, head = '', rest = ''] = /^([a-z]+)(\.\.(?:\/.*)?|-\w{1,3}|\/.*)$/.exec(name) ?? [];
  const apart = WELL_KNOWN.includes(head) && runs(head) ? `${head} ${escaped(rest)}` : undefined;
  if (name.includes('/')) return targetStats(resolve(facts.cwd, head)) ? undefined : apart;
  if (WELL_KNOWN.includes(name) || name.length < 2) return undefined;
  if (runs(`${name}3`)) return escaped(`${name}3`);

  const swappedBack = WELL_KNOWN.find((other) => haveSameLetters(name, other) && nearest(name, [other], 1));
  if (swappedBack && runs(swappedBack)) return swappedBack;
  const joined = takenApart(name);
  if (joined && runs(joined[0])) return joined.join(' ');
  if (output.some((row) => IS_INSTALLABLE.test(row))) return undefined;

  const slips = name.length > 5 ? 2 : 1;
  const letters = [...name.toLowerCase()];
  // Counting slips in every name on the PATH would be most of the work of `fix`.
  const mayBeNear = (other: string): boolean =>
    Math.abs(other.length - name.length) <= slips &&
    letters.filter((letter) => !other.toLowerCase().includes(letter)).length <= slips;
  // Many a real program is a letter or two from another: `tig` from `tic`, `rake` from `make`, `stack` from `jstack`.
  const isLikely = (other: string): boolean => {
    const isFamiliar = WELL_KNOWN.includes(other) || facts.aliases.has(other);
    if (haveSameLetters(name, other) || (name.length === other.length && isMisspelling(name, other))) return true;
    if (name.length <= 4 && name.length === other.length) return false;
    return isFamiliar || (name.length > 3 && letters[0] === other[0]?.toLowerCase());
  };
  const near = [...WELL_KNOWN, ...ownNames, ...folders.flatMap(namesInFolder)].filter(
    (other) =>
      mayBeNear(other) && /^[a-z]/i.test(other) && nearest(name, [other], slips) && isLikely(other) && runs(other),
  );
  // `python3.12` is not installed, and no slip for `python3.11`.
  const meant = likeliest(
    name,
    near.filter((other) => !differInNumbers(name, other)),
    slips,
  );
  return meant ? escaped(meant) : apart;
}

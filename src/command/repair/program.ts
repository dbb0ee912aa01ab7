import { extname, join, resolve } from 'node:path';
import { nearest } from '../../core/nearest.js';
import { namesInFolder, targetStats } from '../../system/names.js';
import { isExecutable } from '../../system/programs.js';
import { builtinsOf, isBuiltin } from '../preflight/builtins.js';
import { findExecutable, pathFolders, SYSTEM_FOLDERS } from '../preflight/executables.js';
import type { SimpleCommand } from '../syntax/command.js';
import {
  escaped,
  type FailedLine,
  mentions,
  pathStats,
  type Repair,
  repairOf,
  spanOf,
  withWord,
} from './failed-line.js';
import { destroys } from './meaning.js';
import { projectNames } from './names.js';
import { INTERPRETERS, IS_INSTALLABLE, NO_SUCH_PROGRAM, RUNS_SCRIPTS, TAKES_PATHS, WELL_KNOWN } from './signs.js';
import { differInNumbers, haveSameLetters, isMisspelling, likeliest } from './slips.js';
import { USUAL_SUBCOMMANDS, WITH_SUBCOMMANDS } from './vocabulary.js';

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

/** `gi tstatus`, `gi t status` or `ca tnotes.txt`. */
export function misplacedSpace({ name, args: [next] }: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { text, exitCode, facts } = failed;
  const runs = (one: string): boolean => isBuiltin(one, facts.program) || !!findExecutable(one, pathFolders(facts));
  const start = name && spanOf(text, name)?.start;
  if (exitCode !== NOT_FOUND_STATUS || start === undefined || !next?.end || !next.value || runs(name?.text ?? ''))
    return undefined;
  const joined = `${name?.text}${next.value}`;
  const isWhole = (rest: string): boolean =>
    !rest || (!pathStats(next, failed) && (/^-\w/.test(rest) || !!targetStats(resolve(facts.cwd, rest))));
  const program = WELL_KNOWN.find(
    (one) => one.length > (name?.text.length ?? 0) && joined.startsWith(one) && isWhole(joined.slice(one.length)),
  );
  const [first, rest = ''] = takenApart(joined) ?? (program ? [program, joined.slice(program.length)] : []);
  const words = first && runs(first) && `${first} ${escaped(rest)}`.trimEnd();
  return repairOf(words && text.slice(0, start) + words + text.slice(next.end), 'a space is misplaced');
}

/** `gitstatus` or `git-status` as a program and a usual subcommand. */
function takenApart(joined: string): [string, string] | undefined {
  return [...WITH_SUBCOMMANDS]
    .filter((program) => joined.startsWith(program))
    .map((program): [string, string] => [program, joined.slice(program.length).replace(/^-/, '')])
    .find(([, rest]) => USUAL_SUBCOMMANDS.has(rest));
}

/** `git git status`, or `git clone` before a line that was pasted whole. */
export function doubledWords({ name, args }: SimpleCommand, { text, exitCode }: FailedLine): Repair | undefined {
  const words = name && exitCode !== 0 ? [name, ...args] : [];
  const count = words.findIndex((word, at) => at > 0 && word.text === name?.text);
  const [first, second] = [words[count - 1]?.end, words[2 * count - 1]?.end];
  const isDoubled = words.slice(0, count).every((word, at) => word.text === words[count + at]?.text);
  // `grep grep notes.txt` may be meant.
  const mayBeMeant = !WITH_SUBCOMMANDS.has(name?.text ?? '') && !TAKES_PATHS.has(name?.text ?? '');
  if (!first || !second || !isDoubled || mayBeMeant || words.length === 2 * count) return undefined;
  return { command: text.slice(0, first) + text.slice(second), reason: `${name?.text} was typed twice` };
}

/** sudo has a PATH of its own. */
export function programOffSudosPath({ name, context }: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { text, output = [], facts } = failed;
  const isBlamed =
    name?.value && context.wrappers.length > 0 && output.some((row) => row.startsWith(`sudo: ${name.value}: `));
  if (!isBlamed || name.text.includes('/') || !findExecutable(name.text, pathFolders(facts))) return undefined;
  return repairOf(
    withWord(text, name, `env "PATH=$PATH" ${escaped(name.text)}`),
    "it is on your PATH, and not on sudo's",
  );
}

/** Shell text. */
function meantBy(name: string, { facts, output = [] }: FailedLine): string | undefined {
  // A project may bring the program, or a wrapper for it such as `gradlew`.
  const local = [name, `${name}w`, `node_modules/.bin/${name}`].find((path) => isExecutable(join(facts.cwd, path)));
  if (local) return `./${escaped(local)}`;
  const interpreter = extname(name) === '.sh' ? 'bash' : INTERPRETERS[extname(name)];
  if (interpreter && !name.includes('/') && targetStats(join(facts.cwd, name))?.isFile())
    return `${interpreter} ${escaped(name)}`;
  if (/^git@\S+:|^\w+:\/\/(?:\S+\.git|git(?:hub|lab)\.com\/[^/]+\/[^/]+)$/.test(name))
    return `git clone ${escaped(name)}`;
  const folders = pathFolders(facts);
  const ownNames = new Set([...facts.aliases.keys(), ...facts.functions, ...builtinsOf(facts.program)]);
  const runs = (other: string): boolean => ownNames.has(other) || findExecutable(other, folders) !== undefined;
  const [, head = '', rest = ''] = /^([a-z]+)(\.\.(?:\/.*)?|-\w{1,3}|\/.*)$/.exec(name) ?? [];
  const apart =
    (WELL_KNOWN.includes(head) || TAKES_PATHS.has(head)) && runs(head) ? `${head} ${escaped(rest)}` : undefined;
  if (name.includes('/')) return targetStats(resolve(facts.cwd, head)) ? undefined : apart;
  if (WELL_KNOWN.includes(name) || name.length < 2) return undefined;
  if (/^(?:find|ls|du|tree|code|open)\.$/.test(name) && runs(name.slice(0, -1))) return `${name.slice(0, -1)} .`;
  if (runs(`${name}3`)) return escaped(`${name}3`);

  const swappedBack = WELL_KNOWN.find((other) => haveSameLetters(name, other) && nearest(name, [other], 1));
  if (swappedBack && runs(swappedBack)) return swappedBack;
  const joined = takenApart(name);
  if (joined && runs(joined[0])) return joined.join(' ');
  if (output.some((row) => IS_INSTALLABLE.test(row))) return undefined;

  const undoubled = WELL_KNOWN.find((other) =>
    [...other].some((key, at) => other.slice(0, at) + key + other.slice(at) === name),
  );
  if (undoubled && runs(undoubled)) return undoubled;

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
    // A letter before a short name makes another name: `cls`, `tcd`.
    if (name.length < 4 && name.slice(1) === other && !isMisspelling(name[0] ?? '', other)) return false;
    return isFamiliar || (name.length > 3 && letters[0] === other[0]?.toLowerCase());
  };
  const near = [...WELL_KNOWN, ...ownNames, ...folders.flatMap(namesInFolder)].filter(
    (other) =>
      mayBeNear(other) && /^[a-z]/i.test(other) && nearest(name, [other], slips) && isLikely(other) && runs(other),
  );
  // `python3.12` is not installed, and no slip for `python3.11`.
  const others = near.filter((other) => !differInNumbers(name, other));
  // `makw` is `make` before it is `mawk`.
  const familiar = others.filter(
    (other) => WELL_KNOWN.includes(other) && other.length === name.length && isMisspelling(name, other),
  );
  const meant = (name.length > 3 && likeliest(name, familiar, 1)) || likeliest(name, others, slips);
  if (meant) return escaped(meant);
  return apart ?? withOperandApart(name, facts.cwd, runs);
}

/** `manls`, `maketest`, `catnotes.txt`: a well-known program, and then a thing that it takes and that exists. */
function withOperandApart(name: string, cwd: string, runs: (program: string) => boolean): string | undefined {
  const [program, rival] = WELL_KNOWN.filter((one) => {
    if (!name.startsWith(one) || !runs(one)) return false;
    const rest = name.slice(one.length);
    if (one === 'man') return WELL_KNOWN.includes(rest);
    const isFile = (one === 'cd' || /\w\.\w/.test(rest)) && !destroys(one) && targetStats(join(cwd, rest));
    return isFile || (!RUNS_SCRIPTS.has(one) && projectNames({ program: one }, cwd).includes(rest));
  });
  return program && !rival ? `${program} ${escaped(name.slice(program.length))}` : undefined;
}

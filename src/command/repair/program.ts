import { join } from 'node:path';
import { nearest } from '../../core/nearest.js';
import { namesInFolder } from '../manual/pages.js';
import { builtinsOf, isBuiltin } from '../preflight/builtins.js';
import { findExecutable, isExecutable, pathFolders, SYSTEM_FOLDERS } from '../preflight/executables.js';
import { escaped, type FailedLine, haveSameLetters, mentions, type Repair, withWord } from './failed-line.js';
import { NO_SUCH_PROGRAM, WELL_KNOWN } from './signs.js';

const NOT_FOUND_STATUS = 127;

export function mistypedProgram(failed: FailedLine): Repair | undefined {
  const { line, facts, output, exitCode } = failed;
  let { text } = failed;
  const unknown: string[] = [];
  // From the right, so that the places of the other words hold.
  for (const command of failed.commands.toSorted((a, b) => (b.name?.end ?? 0) - (a.name?.end ?? 0))) {
    const name = command.name?.value;
    if (!command.name || !name || name.includes('/') || facts.aliases.has(name)) continue;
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

/** Shell text. */
function meantBy(name: string, { facts }: FailedLine): string | undefined {
  if (isExecutable(join(facts.cwd, name))) return `./${escaped(name)}`;
  if (WELL_KNOWN.includes(name)) return undefined;
  const folders = pathFolders(facts);
  const ownNames = new Set([...facts.aliases.keys(), ...facts.functions, ...builtinsOf(facts.program)]);
  const runs = (other: string): boolean => ownNames.has(other) || findExecutable(other, folders) !== undefined;
  if (runs(`${name}3`)) return escaped(`${name}3`);

  const swappedBack = WELL_KNOWN.find((other) => haveSameLetters(name, other) && nearest(name, [other], 1));
  if (swappedBack && runs(swappedBack)) return swappedBack;

  const slips = name.length > 5 ? 2 : 1;
  const letters = [...name.toLowerCase()];
  // Counting slips in every name on the PATH would be most of the work of `fix`.
  const mayBeNear = (other: string): boolean =>
    Math.abs(other.length - name.length) <= slips &&
    letters.filter((letter) => !other.toLowerCase().includes(letter)).length <= slips;
  const near = [...WELL_KNOWN, ...ownNames, ...folders.flatMap(namesInFolder)].filter(
    (other) => mayBeNear(other) && /^[a-z]/i.test(other) && nearest(name, [other], slips) && runs(other),
  );
  // `cd..` and `ls-la`.
  const [, head = '', rest = ''] = /^(\w+)([.-].+)$/.exec(name) ?? [];
  if (near.length === 0 && WELL_KNOWN.includes(head) && runs(head) && /^(?:\.\.|-\w{1,3})$/.test(rest))
    return `${head} ${rest}`;
  const swapped = near.filter((other) => haveSameLetters(name, other));
  const meant = nearest(name, [...swapped, ...near], slips);
  return meant && escaped(meant);
}

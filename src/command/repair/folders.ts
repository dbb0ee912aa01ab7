import { constants } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isAllowed, namesInFolder, targetStats } from '../../system/names.js';
import { selfAndAncestors } from '../../system/paths.js';
import { literalPath } from '../preflight/executables.js';
import type { SimpleCommand } from '../syntax/command.js';
import { readFlags } from '../syntax/flags.js';
import { isNamedIn, openingOf } from './blame.js';
import { isNear } from './counterparts.js';
import { placesBelow } from './elsewhere.js';
import {
  escaped,
  type FailedLine,
  mentions,
  pathStats,
  type Repair,
  repairOf,
  withFlag,
  withWord,
} from './failed-line.js';
import { changesFolder, fileToolOf, isBlamed, pathWords, sourceOf } from './path.js';
import { safeguardsOf } from './safeguards.js';
import { FOR_FOLDERS, TAKES_PATHS } from './signs.js';

/** A folder was given to a program that takes one only with a flag, or not at all. */
export function folderForFile(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { name, program = '', args } = command;
  const { flag, reason = '' } = FOR_FOLDERS.find(({ programs }) => programs.includes(program)) ?? {};
  const { operands, has } = readFlags(args);
  const sources = /cp|ln/.test(program) ? operands.slice(0, -1) : operands;
  const complaints = failed.output?.filter((row) => row.replace(/^\S*\//, '').startsWith(`${program}:`)) ?? [];
  const isRefused = sources.some(
    (word) => pathStats(word, failed)?.isDirectory() && complaints.some((row) => mentions(row, word.text)),
  );
  // `rm *` may well be meant to spare the folders.
  const isSwept = program !== 'rm' && complaints.some((row) => /is a directory|omitting directory/i.test(row));
  if (!name || !(isRefused || isSwept) || has(`${flag} -r -R --recursive -d -a`)) return undefined;
  if (flag) return repairOf(withFlag(failed.text, name, flag), `${flag} ${reason}`);
  const isAlone = isRefused && args.length === 1 && failed.line.commands.length === 1 && command.redirects.length === 0;
  return repairOf(
    isAlone && /^(?:cat|less|more|bat)$/.test(program) && withWord(failed.text, name, 'ls'),
    'it is a folder',
  );
}

/** A folder typed as a command, `cd ...`, or a `cd` to a file or with a slash too many. */
export function meantFolder(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { text, line, facts, exitCode } = failed;
  const { name, args } = command;
  if (!name || exitCode === 0 || line.commands.length > 1) return undefined;
  const [word, other] = args;
  // A bare name is as likely a program that is not installed.
  if (!word)
    return repairOf(
      /\/|^\.\.$/.test(name.text) && pathStats(name, failed)?.isDirectory() && `cd ${text}`,
      'it is a folder',
    );
  const path = !other && changesFolder(command) && literalPath(word, facts);
  if (!path) return undefined;
  const stats = pathStats(word, failed);
  const meant = stats
    ? stats.isFile() && dirname(path)
    : /^\.{3,6}$/.test(path)
      ? Array(path.length - 1)
          .fill('..')
          .join('/')
      : /^\/\w/.test(word.text) && path.slice(1);
  const isFolder = meant && meant !== '.' && targetStats(resolve(facts.cwd, meant))?.isDirectory();
  return repairOf(isFolder && withWord(text, word, sourceOf(meant, word, failed)), `${word.text} is no folder`);
}

/** A `cd` to a name that is like nothing here. The folder is a level up or somewhere below, or else is new. */
export function missingFolder(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { text, line, facts } = failed;
  const [word, other] = command.args;
  const path = word?.value ?? '';
  if (!word || other || !changesFolder(command) || line.commands.length > 1 || !/^\w/.test(path)) return undefined;
  const here = namesInFolder(facts.cwd);
  const [first = '', next] = path.split('/');
  const isLike = (name: string): boolean => name.toLowerCase().startsWith(first.toLowerCase()) || isNear(first, name);
  if (
    pathStats(word, failed) ||
    (here.some(isLike) && !(next && targetStats(resolve(facts.cwd, first))?.isDirectory()))
  )
    return undefined;
  const nearby = [
    '..',
    facts.environment.HOME ?? '..',
    '/',
    ...here.filter((name) => !/^\.|^node_modules$/.test(name)),
  ];
  const found = [...nearby.map((place) => join(place, path)), ...(placesBelow(facts.cwd, path) ?? [])].filter((one) =>
    targetStats(resolve(facts.cwd, one))?.isDirectory(),
  );
  if (new Set(found.map((one) => resolve(facts.cwd, one))).size > 1) return undefined;
  if (found[0]) return repairOf(withWord(text, word, escaped(found[0])), `${path} is not here, but there`);
  // A bare name is more often one that is somewhere else.
  return repairOf(next && `mkdir -p ${escaped(path)} && ${text}`, 'there is no such folder, so this makes it');
}

/** Something was to be written in a folder that does not exist. */
export function missingParent(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { text, facts, commands } = failed;
  const words = pathWords(command, text);
  const sources = words.filter(([, role]) => role === 'source').map(([word]) => word);
  const isThere = sources.every((word) => word.value === undefined || pathStats(word, failed));
  if (!isThere || commands.some(changesFolder) || safeguardsOf(command).some(({ kind }) => kind === 'trial'))
    return undefined;
  // These cannot work without the folder, however they word it.
  const isAboutFlag = command.args.some((word) => word.text.startsWith('-') && isNamedIn(openingOf(failed), word));
  const isSure = TAKES_PATHS.has(fileToolOf(command)) && commands.length === 1 && failed.exitCode !== 0 && !isAboutFlag;
  for (const [word, role] of words) {
    const path = role === 'written' && literalPath(word, facts);
    if (!path || !(isSure || isBlamed(path, word, command, failed))) continue;
    const isFolder =
      command.program !== 'mkdir' && (path.endsWith('/') || (sources.length > 1 && command.args.includes(word)));
    const folder = isFolder ? path.replace(/\/+$/, '') : dirname(path);
    const [own = '', ...above] = selfAndAncestors(resolve(facts.cwd, folder));
    const base = above.find((one) => targetStats(one));
    if (targetStats(own) || !base || !targetStats(base)?.isDirectory()) continue;
    if (command.program === 'mkdir' && command.name) {
      return repairOf(withFlag(text, command.name, '-p'), '-p makes the folders above it too');
    }
    // A path from the root that is wrong from its start is no folder to make.
    if (base === '/' || !isAllowed(base, constants.W_OK)) continue;
    return { command: `mkdir -p ${sourceOf(folder, word, failed)} && ${text}`, reason: `${folder} does not exist` };
  }
  return undefined;
}

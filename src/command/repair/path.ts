import { basename, dirname, extname, join, resolve } from 'node:path';
import { nearest } from '../../core/nearest.js';
import { namesInFolder, targetStats } from '../../system/names.js';
import { literalPath } from '../preflight/executables.js';
import type { SimpleCommand, Word } from '../syntax/command.js';
import { placesBelow } from './elsewhere.js';
import { escaped, type FailedLine, mentions, placedTarget, type Repair, spanOf, withWord } from './failed-line.js';
import {
  CREATES,
  DELETES,
  INTERPRETS,
  LIKE_ENDINGS,
  NO_SUCH_PATH,
  READS_FILES,
  READS_PATHS,
  SHORT_ENDINGS,
  TAKES_PATHS,
  WRITES_LAST,
  WRITES_TO_FLAG,
} from './signs.js';
import { differInNumbers, haveSameLetters, isMisspelling, likeliest } from './slips.js';

/** What the last name of a path stands for. */
type Role = 'folder' | 'file' | 'any' | 'source' | 'written' | 'deleted';

const MAX_WORDS_OF_PATH = 6;

export function mistypedPath(failed: FailedLine): Repair | undefined {
  const found: { word: Word; source: string }[] = [];
  for (const command of failed.commands) {
    for (const [word, role] of pathWords(command, failed.text)) {
      const path = literalPath(word, failed.facts);
      if (!path || !isBlamed(path, word, command, failed)) continue;
      const meant =
        withSlashMoved(path, failed.facts.cwd, role) ??
        nearestPath(path, failed.facts.cwd, role) ??
        withEnding(path, word, command, failed) ??
        inOtherPlace(path, command, failed);
      if (meant && meant !== path) found.push({ word, source: sourceOf(meant, word, failed) });
    }
    // What follows would run in a folder that is not known here.
    if (changesFolder(command)) break;
  }
  const command = found
    .toSorted((a, b) => (b.word.end ?? 0) - (a.word.end ?? 0))
    .reduce((line, { word, source }) => withWord(line, word, source) ?? line, failed.text);
  return found[0] && { command, reason: `${found[0].word.text} does not exist` };
}

/** `cd My Documents`: several words that together name one file. */
export function unquotedPath(failed: FailedLine): Repair | undefined {
  const { text, facts, output } = failed;
  const exists = (path: string): boolean => targetStats(resolve(facts.cwd, path)) !== undefined;
  for (const command of failed.commands) {
    const paths = command.args.map((word) => literalPath(word, facts) ?? '\0');
    for (const [index, first] of command.args.entries()) {
      const start = spanOf(text, first)?.start;
      for (let count = MAX_WORDS_OF_PATH; count > 1 && start !== undefined; count--) {
        const pieces = paths.slice(index, index + count);
        const end = command.args[index + count - 1]?.end;
        if (end === undefined || !exists(pieces.join(' '))) continue;
        const isRefused = changesFolder(command) || pieces.some((piece) => isBlamed(piece, first, command, failed));
        if (!isRefused || (!output && !changesFolder(command) && pieces.every(exists))) continue;
        const source = sourceOf(pieces.join(' '), first, failed);
        return { command: text.slice(0, start) + source + text.slice(end), reason: 'the name has a space in it' };
      }
    }
    if (changesFolder(command)) break;
  }
  return undefined;
}

export function changesFolder({ program }: SimpleCommand): boolean {
  return program === 'cd' || program === 'pushd';
}

/** Shell text for a path, which keeps the `~` of the word that it replaces. */
export function sourceOf(path: string, word: Word, { facts }: FailedLine): string {
  const home = word.parts[0]?.kind === 'tilde' ? facts.environment.HOME : undefined;
  return home ? `~${escaped(path.slice(home.length))}` : escaped(path.replace(/^-/, './-'));
}

/** `git mv` treats its paths as `mv` does. */
export function fileToolOf({ program = '', args: [verb] }: SimpleCommand): string {
  return program === 'git' && (verb?.text === 'mv' || verb?.text === 'rm') ? verb.text : program;
}

export function pathWords(command: SimpleCommand, line: string): [Word, Role][] {
  const { name, args, redirects } = command;
  const program = fileToolOf(command);
  const operands = args.slice(program === command.program ? 0 : 1).filter(({ text }) => !text.startsWith('-'));
  const roleOf = (word: Word): Role => {
    if (changesFolder(command)) return 'folder';
    if (DELETES.has(program)) return 'deleted';
    const flag = args[args.indexOf(word) - 1]?.text;
    if (CREATES.has(program) || flag === '--output' || (flag === '-o' && WRITES_TO_FLAG.has(program))) return 'written';
    if (program === 'tar' && /^-?[a-z]*c[a-z]*f$/i.test(flag ?? '')) return 'written';
    if (WRITES_LAST.has(program)) return word === operands.at(-1) && !/:/.test(word.text) ? 'written' : 'source';
    return READS_FILES.has(program) ? 'file' : 'any';
  };
  const files = redirects.filter(({ effect }) => effect !== 'duplicate' && effect !== 'text');
  return [
    ...(name?.text.includes('/') ? [name] : []).map((word): [Word, Role] => [word, 'file']),
    ...operands.map((word): [Word, Role] => [word, roleOf(word)]),
    ...files.map((one): [Word, Role] => [placedTarget(line, one), one.effect === 'read' ? 'file' : 'written']),
  ];
}

export function isBlamed(path: string, word: Word, command: SimpleCommand, failed: FailedLine): boolean {
  const { output } = failed;
  if (!output) return word === command.name || READS_PATHS.has(command.program ?? '');
  const named = path.replace(/^\.\/|\/$/g, '');
  const isPath = TAKES_PATHS.has(command.program ?? '') || /\/|\w\.\w+$/.test(path);
  // In any language, a program names the path and then, after a colon, what the system said.
  const isRefused = (row: string): boolean =>
    failed.exitCode !== 0 && (isPath ? /: [^:]+$/.test(row) : row.startsWith(`${command.program}: ${path}: `));
  return output.some((row) => (NO_SUCH_PATH.test(row) || isRefused(row)) && mentions(row, named));
}

/** `doc/s` for `docs/`, and `srcl/ib` for `src/lib`. */
function withSlashMoved(path: string, cwd: string, role: Role): string | undefined {
  if (role === 'deleted' || targetStats(resolve(cwd, dirname(path)))) return undefined;
  const moved = [...path.matchAll(/(?<=[^/])\/(?=[^/])/g)].flatMap(({ index }) => {
    const joined = path.slice(0, index) + path.slice(index + 1);
    return [index - 1, index + 1].filter(Boolean).map((at) => `${joined.slice(0, at)}/${joined.slice(at)}`);
  });
  return moved.find((other) => {
    const stats = targetStats(resolve(cwd, other));
    return role === 'written' || role === 'folder' ? stats?.isDirectory() : stats;
  });
}

/** Each name that is missing gives way to the nearest in its folder. */
function nearestPath(path: string, cwd: string, role: Role): string | undefined {
  const names = path.split('/');
  const last = role === 'deleted' ? names.findLastIndex(Boolean) : names.length - 1;
  let folder = resolve(cwd, path.startsWith('/') ? '/' : '.');
  for (const [index, name] of names.entries()) {
    const wanted = index < last ? 'folder' : role;
    if (name && wanted !== 'written' && !targetStats(join(folder, name))) {
      const isFolder = (other: string): boolean => targetStats(join(folder, other))?.isDirectory() === true;
      // A name too short to tell by its letters is told by the rest of the path.
      const rest = role === 'written' ? '' : names.slice(index + 1).join('/');
      const leadsOn = (other: string): boolean =>
        !!rest &&
        name.length > 1 &&
        other.length === name.length + 1 &&
        !differInNumbers(name, other) &&
        !!nearest(name, [other], 1) &&
        !!targetStats(join(folder, other, rest));
      const near = namesInFolder(folder)
        .filter((other) => isSlipFor(name, other) || leadsOn(other))
        .filter((other) => role !== 'deleted' || haveSameLetters(name.toLowerCase(), other.toLowerCase()))
        .filter((other) => wanted !== (isFolder(other) ? 'file' : 'folder'));
      const [whole, rival] =
        role === 'folder' ? namesInFolder(folder).filter((other) => isStartOf(name, other) && isFolder(other)) : [];
      const meant = likeliest(name, near, 2) ?? (rival ? undefined : whole);
      if (!meant) return undefined;
      names[index] = meant;
    }
    folder = join(folder, names[index] ?? '');
  }
  return names.join('/');
}

/** `python report` for `report.py`, and `cat ci.yml` for `ci.yaml`. */
function withEnding(path: string, word: Word, command: SimpleCommand, { facts }: FailedLine): string | undefined {
  const { name, program = '', args } = command;
  const takesOneFile = READS_FILES.has(program) || INTERPRETS.test(program) || /^(?:go|javac|\w*sh)$/.test(program);
  if (word !== name && !(takesOneFile && args.includes(word))) return undefined;
  const [stem = '', ending] = basename(path).split(/(?=\.)(.*)/);
  const alike = LIKE_ENDINGS.find((row) => ending && row.includes(ending));
  const [whole, rival] = namesInFolder(resolve(facts.cwd, dirname(path))).filter((one) =>
    ending ? alike?.some((other) => one === stem + other) : one === stem + extname(one),
  );
  return whole && !rival ? path.slice(0, -basename(path).length) + whole : undefined;
}

/** The very name, in one folder below. Only for a program that reads it, since a namesake is not to be changed. */
function inOtherPlace(path: string, command: SimpleCommand, failed: FailedLine): string | undefined {
  const { program = '', args, redirects } = command;
  const reads =
    /^(?:ls|cat|less|more|bat|head|tail|wc|stat|file|du)$/.test(program) ||
    (INTERPRETS.test(program) && args[0]?.text === path) ||
    (program === 'git' && /^(?:add|blame|diff|log)$/.test(args[0]?.text ?? '') && path.includes('.'));
  // A bare word after a flag may be its value.
  const isOperand =
    args.some(({ text }, at) => text === path && (/[./]/.test(path) || !args[at - 1]?.text.startsWith('-'))) &&
    !redirects.some(({ target }) => target.text === path);
  if (!reads || !isOperand || path.includes('..')) return undefined;
  const [only, rival] = placesBelow(failed.facts.cwd, path.replace(/^\//, '')) ?? [];
  // `/notes.txt` is for the one here, and for none further down.
  return rival || (path.startsWith('/') && `/${only}` !== path) ? undefined : only;
}

function isStartOf(name: string, other: string): boolean {
  return name.length > 3 && /^\D/.test(other.slice(name.length)) && other.toLowerCase().startsWith(name.toLowerCase());
}

/** `log2.txt` is another file than `log1.txt`, `b.txt` than `a.txt`, and `main.h` than `main.c`. */
function isSlipFor(name: string, other: string): boolean {
  if (name.toLowerCase() === other.toLowerCase()) return true;
  const [ending, otherEnding] = [extname(name), extname(other)];
  const isNoType = ending.length === 3 && !SHORT_ENDINGS.has(ending.slice(1)) && isMisspelling(ending, otherEnding);
  const isOtherType =
    ending.length < 4 && ending.length === otherEnding.length && !haveSameLetters(ending, otherEnding) && !isNoType;
  const length = name.length - ending.length;
  const lacksDouble = length === 2 && other.replace(/(.)\1/, '$1') === name;
  if ((length < 3 && !lacksDouble) || isOtherType || differInNumbers(name, other)) return false;
  return nearest(name, [other], length > 5 ? 2 : 1) !== undefined;
}

import { basename, dirname, extname, join, resolve } from 'node:path';
import { nearest } from '../../core/nearest.js';
import { namesInFolder, targetStats } from '../../system/names.js';
import { literalPath } from '../preflight/executables.js';
import type { SimpleCommand, Word } from '../syntax/command.js';
import { escaped, type FailedLine, mentions, placedTarget, type Repair, spanOf, withWord } from './failed-line.js';
import {
  CREATES,
  DELETES,
  INTERPRETS,
  NO_SUCH_PATH,
  READS_FILES,
  READS_PATHS,
  TAKES_PATHS,
  WRITES_LAST,
  WRITES_TO_FLAG,
} from './signs.js';
import { differInNumbers, haveSameLetters, likeliest } from './slips.js';

/** What the last name of a path stands for. */
type Role = 'folder' | 'file' | 'any' | 'source' | 'written' | 'deleted';

const MAX_WORDS_OF_PATH = 6;

export function mistypedPath(failed: FailedLine): Repair | undefined {
  const found: { word: Word; source: string }[] = [];
  for (const command of failed.commands) {
    for (const [word, role] of pathWords(command, failed.text)) {
      const path = literalPath(word, failed.facts);
      if (!path || !isBlamed(path, word, command, failed)) continue;
      const meant = nearestPath(path, failed.facts.cwd, role) ?? withEnding(path, word, command, failed);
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

export function pathWords(command: SimpleCommand, line: string): [Word, Role][] {
  const { name, program = '', args, redirects } = command;
  const operands = args.filter(({ text }) => !text.startsWith('-'));
  const roleOf = (word: Word): Role => {
    if (changesFolder(command)) return 'folder';
    if (DELETES.has(program)) return 'deleted';
    const flag = args[args.indexOf(word) - 1]?.text;
    if (CREATES.has(program) || flag === '--output' || (flag === '-o' && WRITES_TO_FLAG.has(program))) return 'written';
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
  const isRefused = (row: string): boolean => isPath && failed.exitCode !== 0 && /: [^:]+$/.test(row);
  return output.some((row) => (NO_SUCH_PATH.test(row) || isRefused(row)) && mentions(row, named));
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
      const near = namesInFolder(folder)
        .filter((other) => isSlipFor(name, other))
        .filter((other) => role !== 'deleted' || haveSameLetters(name.toLowerCase(), other.toLowerCase()))
        .filter((other) => wanted !== (isFolder(other) ? 'file' : 'folder'));
      const meant = likeliest(name, near, 2);
      if (!meant) return undefined;
      names[index] = meant;
    }
    folder = join(folder, names[index] ?? '');
  }
  return names.join('/');
}

/** `python report` for `report.py`. */
function withEnding(path: string, word: Word, command: SimpleCommand, { facts }: FailedLine): string | undefined {
  const { name, program = '', args } = command;
  const takesOneFile = READS_FILES.has(program) || INTERPRETS.test(program) || /^(?:go|javac|\w*sh)$/.test(program);
  if (word !== name && !(takesOneFile && args.includes(word))) return undefined;
  const stem = basename(path);
  const [whole, rival] = namesInFolder(resolve(facts.cwd, dirname(path))).filter((one) => one === stem + extname(one));
  return whole && !rival && !stem.includes('.') ? path + extname(whole) : undefined;
}

/** `log2.txt` is another file than `log1.txt`, `b.txt` than `a.txt`, and `main.h` than `main.c`. */
function isSlipFor(name: string, other: string): boolean {
  if (name.toLowerCase() === other.toLowerCase()) return true;
  const [ending, otherEnding] = [extname(name), extname(other)];
  const isOtherType =
    ending.length < 4 && ending.length === otherEnding.length && !haveSameLetters(ending, otherEnding);
  const length = name.length - ending.length;
  if (length < 3 || isOtherType || differInNumbers(name, other)) return false;
  return nearest(name, [other], length > 5 ? 2 : 1) !== undefined;
}

import { join, resolve } from 'node:path';
import { nearest } from '../../core/nearest.js';
import { namesInFolder } from '../manual/pages.js';
import { literalPath, statusOf } from '../preflight/executables.js';
import type { SimpleCommand, Word } from '../syntax/command.js';
import {
  escaped,
  type FailedLine,
  haveSameLetters,
  mentions,
  placedTarget,
  type Repair,
  withWord,
} from './failed-line.js';
import { NO_SUCH_PATH, READS_PATHS } from './signs.js';

export function mistypedPath(failed: FailedLine): Repair | undefined {
  const { facts } = failed;
  const found: { word: Word; source: string }[] = [];
  for (const command of failed.commands) {
    const wantsFolder = command.program === 'cd' || command.program === 'pushd';
    for (const word of pathWords(command, failed.text)) {
      const path = literalPath(word, facts);
      if (!path || !isBlamed(path, word, command, failed)) continue;
      const meant = nearestPath(path, facts.cwd, wantsFolder);
      if (!meant || meant === path) continue;
      const home = word.parts[0]?.kind === 'tilde' ? facts.environment.HOME : undefined;
      const source = home ? `~${escaped(meant.slice(home.length))}` : escaped(meant.replace(/^-/, './-'));
      found.push({ word, source });
    }
    // What follows would run in a folder that is not known here.
    if (wantsFolder) break;
  }
  const command = found
    .toSorted((a, b) => (b.word.end ?? 0) - (a.word.end ?? 0))
    .reduce((line, { word, source }) => withWord(line, word, source) ?? line, failed.text);
  return found[0] && { command, reason: `${found[0].word.text} does not exist` };
}

function pathWords({ name, args, redirects }: SimpleCommand, line: string): Word[] {
  const inputs = redirects.filter(({ effect }) => effect === 'read').map((one) => placedTarget(line, one));
  return [...(name?.text.includes('/') ? [name] : []), ...args.filter(({ text }) => !text.startsWith('-')), ...inputs];
}

function isBlamed(path: string, word: Word, command: SimpleCommand, { output }: FailedLine): boolean {
  if (!output) return word === command.name || READS_PATHS.has(command.program ?? '');
  const named = path.replace(/^\.\/|\/$/g, '');
  return output.some((row) => NO_SUCH_PATH.test(row) && mentions(row, named));
}

/** Each name that is missing gives way to the nearest in its folder. */
function nearestPath(path: string, cwd: string, wantsFolder: boolean): string | undefined {
  const names = path.split('/');
  let folder = resolve(cwd, path.startsWith('/') ? '/' : '.');
  for (const [index, name] of names.entries()) {
    if (name && !statusOf(join(folder, name))) {
      const mustBeFolder = wantsFolder || index < names.length - 1;
      const near = namesInFolder(folder)
        .filter((other) => isSlipFor(name, other))
        .filter((other) => !mustBeFolder || statusOf(join(folder, other))?.isDirectory());
      const meant = nearest(name, [...near.filter((other) => haveSameLetters(name, other)), ...near], 2);
      if (!meant) return undefined;
      names[index] = meant;
    }
    folder = join(folder, names[index] ?? '');
  }
  return names.join('/');
}

/** `log2.txt` is another file than `log1.txt`, and so is `b.txt` than `a.txt`. */
function isSlipFor(name: string, other: string): boolean {
  if (name.toLowerCase() === other.toLowerCase()) return true;
  const { length } = name.replace(/(?<=.)\.\w+$/, '');
  const differsInNumbers = name.replace(/\d+/g, '0') === other.replace(/\d+/g, '0');
  return length > 2 && !differsInNumbers && nearest(name, [other], length > 5 ? 2 : 1) !== undefined;
}

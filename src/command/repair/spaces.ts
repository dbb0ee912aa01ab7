// A space that came a key early or late, or not at all. The words that it should have made must exist here.
import { dirname, resolve } from 'node:path';
import { targetStats } from '../../system/names.js';
import { isBuiltin } from '../preflight/builtins.js';
import { findExecutable, pathFolders } from '../preflight/executables.js';
import type { SimpleCommand, Word } from '../syntax/command.js';
import { isNamedIn, openingOf } from './blame.js';
import { type FailedLine, type Repair, repairOf } from './failed-line.js';
import { destroys } from './meaning.js';
import { projectNames, repositoryNames } from './names.js';
import { CREATES, NO_SUCH_PROGRAM, SEARCHES, WELL_KNOWN, WRITES_LAST } from './signs.js';
import { GROUPS, USUAL_SUBCOMMANDS, WITH_SUBCOMMANDS } from './vocabulary.js';

const NOT_FOUND_STATUS = 127;
const MAX_WORDS = 12;
const PLAIN = /^[\w.~/+-]{1,80}$/;
const FLAG = /^(?:--[a-z][a-z-]+|-[a-z]{1,4})$/i;

/** `npm ru nbuild`, `cds rc/lib`, `git log- -oneline`. */
export function shiftedSpace(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const words = wordsOf(command);
  const typed = words.map(({ text }) => text);
  for (const [at, first] of words.entries()) {
    const second = words[at + 1];
    if (!second?.end || !isTyped(`${first.text} ${second.text}`, second, failed)) continue;
    if (![first, second].some((word) => isBlamed(word, command, failed)) || (at > 0 && changesFiles(typed))) continue;
    // The pattern of a search can be anything, so only the word after it tells.
    const isPattern = at > 0 && SEARCHES.test(typed[0] ?? '') && typed.slice(1, at).every((one) => FLAG.test(one));
    if (isKnown(typed, at + 1, failed) && (isPattern || isKnown(typed, at, failed))) continue;
    const joined = first.text + second.text;
    // Any letters look like a flag, so one that the program took gets no more, nor a key that was struck twice.
    const isWhole =
      FLAG.test(first.text) &&
      !isBlamed(first, command, failed) &&
      /^--|^\S+ (.)\1/.test(`${first.text} ${second.text}`);
    for (const cut of [first.text.length - 1, ...(isWhole ? [] : [first.text.length + 1])]) {
      const pair = [joined.slice(0, cut), joined.slice(cut)];
      const meant = typed.toSpliced(at, 2, ...pair);
      const isText = isPattern && /^\w+$/.test(pair[0] ?? '') && !second.text.startsWith('-');
      if (!(isText || isKnown(meant, at, failed)) || !isKnown(meant, at + 1, failed)) continue;
      const start = second.end - joined.length - 1;
      return repairOf(
        failed.text.slice(0, start) + pair.join(' ') + failed.text.slice(second.end),
        'a space is misplaced',
      );
    }
  }
  return undefined;
}

/** `git addnotes.txt`, `head -n 5app.log`, `cd~/work`. */
export function missingSpace(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const words = wordsOf(command);
  const typed = words.map(({ text }) => text);
  for (const [at, word] of words.entries()) {
    const { text, end = 0 } = word;
    if (!isTyped(text, word, failed) || !isBlamed(word, command, failed) || isKnown(typed, at, failed)) continue;
    const [cut, rival] = [...text].flatMap((_, index) => {
      const [head, rest] = [text.slice(0, index), text.slice(index)];
      const meant = typed.toSpliced(at, 1, head, rest);
      const isHead =
        at === 0
          ? WELL_KNOWN.includes(head) && /[./]/.test(rest) && isKnown(meant, 0, failed)
          : isSubcommand(meant, at) || (/^\d+$/.test(head) && /^-[a-z]$/.test(typed[at - 1] ?? ''));
      // `git add-all` is some alias, and no flag.
      const isRest = !/^(?:\w|-[a-z]{3,})$/i.test(rest) && isKnown(meant, at + 1, failed);
      return isHead && !changesFiles(meant) && isRest ? index : [];
    });
    if (!cut || rival) continue;
    const place = end - text.length + cut;
    return repairOf(`${failed.text.slice(0, place)} ${failed.text.slice(place)}`, 'a space is missing');
  }
  return undefined;
}

function wordsOf({ name, args }: SimpleCommand): Word[] {
  return name ? [name, ...args.slice(0, MAX_WORDS)] : [];
}

/** With no quotes, and nothing that a shell would act on. */
function isTyped(source: string, last: Word, { text }: FailedLine): boolean {
  return source.split(' ').every((word) => PLAIN.test(word)) && !!last.end && text.endsWith(source, last.end);
}

function isBlamed(word: Word, { name }: SimpleCommand, failed: FailedLine): boolean {
  if (word !== name) return isNamedIn(openingOf(failed), word);
  const missing = openingOf(failed).filter((row) => NO_SUCH_PROGRAM.test(row));
  return failed.exitCode === NOT_FOUND_STATUS || isNamedIn(missing, word);
}

/** A name that happens to exist must not become one to delete or write over. */
function changesFiles([program = '', verb = '']: string[]): boolean {
  return destroys(program) || destroys(verb) || WRITES_LAST.has(program) || CREATES.has(program) || verb === 'mv';
}

function isSubcommand(words: string[], at: number): boolean {
  const takesOne = WITH_SUBCOMMANDS.has(words[0] ?? '') && (at === 1 || (at === 2 && GROUPS.has(words[1] ?? '')));
  return takesOne && USUAL_SUBCOMMANDS.has(words[at] ?? '');
}

/** Whether the word means something in its place. */
function isKnown(words: string[], at: number, { facts }: FailedLine): boolean {
  const [program = '', word = ''] = [words[0], words[at]];
  const exists = (path: string): boolean =>
    !!targetStats(resolve(facts.cwd, path.replace(/^~(?=\/|$)/, facts.environment.HOME ?? '~')));
  if (!word) return false;
  if (at === 0 || /^(?:which|type|man)$/.test(program)) {
    const isOwn = isBuiltin(word, facts.program) || facts.aliases.has(word) || facts.functions.has(word);
    return isOwn || (word.includes('/') ? exists(word) : !!findExecutable(word, pathFolders(facts)));
  }
  if (FLAG.test(word) || isSubcommand(words, at)) return true;
  if (projectNames({ program }, facts.cwd).includes(word)) return true;
  if (at === 1 && WITH_SUBCOMMANDS.has(program)) return false;
  const isNew = CREATES.has(program) && /^[^/]+\/./.test(word) && exists(dirname(word));
  return isNew || exists(word) || (program === 'git' && ['HEAD', ...repositoryNames(facts.cwd)].includes(word));
}

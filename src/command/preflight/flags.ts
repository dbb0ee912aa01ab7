import { realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { nearest } from '../../core/nearest.js';
import type { ShellFacts } from '../../core/shell.js';
import { targetStats } from '../../system/names.js';
import { findPage, manualRoots, type Page } from '../manual/pages.js';
import { bestEntries, fitted, listEntries, synopsisOf } from '../manual/search.js';
import type { SimpleCommand, Word } from '../syntax/command.js';
import { documentedIn } from './documented.js';
import { findExecutable } from './executables.js';
import { type Suspicion, shown } from './finding.js';
import { type Habit, habitOf } from './flag-habits.js';
import { type Reading, readFlagWord } from './flag-words.js';

/** Pages often leave these out. */
const UNIVERSAL = /^(--?help|--?version|--usage|-[h?V])$/;
/** A page that lists fewer flags is a stub, or in a form that was not understood. */
const FEWEST_LISTED = 2;
const MAX_UNKNOWN = 3;
const MAX_BORROWED = 8;
const MAX_PROGRAM_BYTES = 16_000_000;
/** Such as `aB:hk`, as a string of C or of a script. */
const GETOPT_LIST = /(?<=[\0"'])[-+:]*(?:[\w@%,?]:{0,2}){2,200}(?=[\0"'])/g;

interface Unknown {
  flag: string;
  page: Page;
}

/** Holds the flags of a command, whose program is `file`, against its installed manual page. */
export async function checkFlags(command: SimpleCommand, file: string, facts: ShellFacts): Promise<Suspicion[]> {
  if (!command.args.some(isFlag)) return [];
  const program = basename(file);
  const roots = manualRoots(facts.environment, file);
  const page = await findPage(program, roots);
  if (!page || describesAnotherCopy(page, file)) return [];
  const habit = habitOf(program);
  const suspicions: Suspicion[] = [];
  for (const unknown of (await unknownFlags(command.args, page, habit)).slice(0, MAX_UNKNOWN)) {
    if (!habit.wholeWords && (await isBorrowed(unknown, roots))) continue;
    const { hasWordFlags, isPartial } = documentedIn(unknown.page);
    const isComplete = habit.wholeWords || !(hasWordFlags || isPartial || (await programMayTake(file, unknown)));
    const message = `The manual of ${unknown.page.name} has no flag ${shown(unknown.flag)}.`;
    suspicions.push({ sure: isComplete, message, help: helpFor(unknown) });
  }
  return suspicions;
}

function isFlag({ text, parts }: Word): boolean {
  return parts[0]?.kind === 'text' && /^--?[^\s-]/.test(text);
}

/** As when Homebrew's sed comes first on the PATH, and the page is that of the system's sed. */
function describesAnotherCopy({ name, root }: Page, file: string): boolean {
  const folders = ['../../bin', '../../sbin', '../bin'].map((relative) => join(root, relative));
  const owner = findExecutable(name, folders);
  const real = realpathSync(file);
  return basename(real) === 'busybox' || (owner !== undefined && realpathSync(owner) !== real);
}

async function unknownFlags(args: Word[], first: Page, habit: Habit): Promise<Unknown[]> {
  const unknowns: Unknown[] = [];
  let page = first;
  let mayBeValue = false;
  let seenOperand = false;
  for (const word of args) {
    if (word.value === '--') break;
    if (isFlag(word)) {
      const reading = readWord(word, page, habit);
      if (reading.unknown && !mayBeValue) unknowns.push({ flag: reading.unknown, page });
      if (habit.stopsAfter?.test(word.text)) break;
      mayBeValue = reading.unknown === undefined && reading.mayTakeNext;
      continue;
    }
    const isName = !seenOperand && !habit.stopsAtOperand && /^[a-z][a-z\d-]*$/.test(word.value ?? '');
    const subpage = isName ? await subcommandPage(page, word.text) : undefined;
    if (subpage) page = subpage;
    // The flag before may have had no value after all, so a word that could start another command ends the check.
    else if (habit.stopsAtOperand || (!habit.wholeWords && handsOn(page, word, mayBeValue))) break;
    else seenOperand ||= !mayBeValue;
    mayBeValue = false;
  }
  return unknowns;
}

function handsOn(page: Page, word: Word, mayBeValue: boolean): boolean {
  return documentedIn(page).handsOn && !(mayBeValue && /^[.\d]+$/.test(word.text));
}

/** `git-commit` for `git commit`, but not `ssh-add` for a host named `add`. */
async function subcommandPage(parent: Page, word: string): Promise<Page | undefined> {
  const page = await findPage(`${parent.name}-${word}`, [parent.root]);
  if (!page) return undefined;
  const synopsis = synopsisOf(page.entries);
  return synopsis.includes(` ${word}`) || !synopsis.includes(page.name) ? page : undefined;
}

function readWord(word: Word, page: Page, habit: Habit): Reading {
  const documented = documentedIn(page);
  const written = word.parts[0]?.text ?? '';
  const isComputed = word.value === undefined && !written.includes('=');
  const isOpen = isComputed || documented.listed.size < FEWEST_LISTED || /^[^=]*\s/.test(written);
  if (isOpen || UNIVERSAL.test(written) || habit.accepts?.test(written)) return { mayTakeNext: true };
  if (!habit.wholeWords || /^-\d/.test(written)) return readFlagWord(written, documented);
  if (!documented.named.has(written)) return { unknown: written };
  return { mayTakeNext: documented.listed.get(written) ?? true };
}

/** Whether the flag is in a page that this one refers to for options, or in that of the parent command. */
async function isBorrowed({ flag, page }: Unknown, roots: string[]): Promise<boolean> {
  const { borrowsFrom } = documentedIn(page);
  for (const name of borrowsFrom.slice(0, MAX_BORROWED)) {
    const other = await findPage(name, roots);
    if (other && documentedIn(other).listed.has(flag)) return true;
  }
  return false;
}

/**
 * Pages omit flags that work, so the program's own file is read, and never run. It mostly spells a long flag out. Of a
 * letter, only the list that it hands to getopt can tell.
 */
async function programMayTake(file: string, { flag, page }: Unknown): Promise<boolean> {
  const isLetter = flag.length === 2;
  if ((targetStats(file)?.size ?? 0) > MAX_PROGRAM_BYTES) return isLetter;
  const text = await readFile(file, 'latin1').catch(() => '');
  if (!isLetter) {
    const spellings = [`\0${flag.slice(2)}\0`, ...[...'\0 =)|\n"\''].map((end) => flag + end)];
    return flag.startsWith('--') && spellings.some((spelling) => text.includes(spelling));
  }
  const letters = [...documentedIn(page).listed.keys()].filter((listed) => /^-\w$/.test(listed));
  const lists = (text.match(GETOPT_LIST) ?? []).filter(
    (list) => letters.filter((letter) => list.includes(letter.slice(1))).length >= letters.length * 0.9,
  );
  return lists.length === 0 || lists.some((list) => list.includes(flag.slice(1)));
}

function helpFor({ flag, page }: Unknown): string {
  const near = flag.length > 2 ? nearest(flag, documentedIn(page).listed.keys()) : undefined;
  const options = page.entries.filter(({ tag }) => tag.startsWith('-'));
  const entries = bestEntries(options, near ?? (flag.length > 2 ? flag.replace(/^-+/, '') : ''));
  if (entries.length > 0) return `From the manual:\n${listEntries(entries, 420, 140)}`;
  const flags = [...documentedIn(page).listed.keys()].join(' ');
  return `Usage: ${fitted(synopsisOf(page.entries), 160)}\nIts flags: ${fitted(flags, 280)}`;
}

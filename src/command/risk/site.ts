import { posix } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { childOf } from '../../system/paths.js';
import type { SimpleCommand, Word } from '../syntax/command.js';
import { readFlags } from '../syntax/flags.js';
import { wordOf } from '../syntax/word.js';
import { ownFiles } from './own-files.js';
import { StepBudget } from './step-budget.js';

/** Where one command of the line runs. */
export interface Site {
  home: string;
  /** Each folder that it may run in, the likeliest first: a `cd` can fail or be skipped. */
  folders: string[];
  /** Present only when the files are this machine's, and so may be looked at. */
  facts?: ShellFacts;
  /** Shared by the whole line, since words, folders and globs multiply. */
  budget: StepBudget;
  ownKindOf: ReturnType<typeof ownFiles>;
}

const SOME_HOME = '/home/~';
const SOME_FOLDER = '/?/?';
const MAX_FOLDERS = 16;

export function firstSite(facts?: ShellFacts, budget = new StepBudget()): Site {
  const home = facts?.environment.HOME || SOME_HOME;
  return { home, folders: [facts?.cwd ?? SOME_FOLDER], facts, budget, ownKindOf: ownFiles(facts?.environment) };
}

/** The word as an absolute path. Globs, and expansions of unknown value, stay in it as they were written. */
export function pathOf(word: Word, site: Site, folder = site.folders[0] as string): string {
  const path = posix.resolve(rawPathOf(word, site, folder));
  return path.replace(/^\/private(?=\/(etc|var|tmp)\b)|^\/proc\/[^/]+\/root(?=\/)/, '');
}

/** The same with each `..` left in. After a link, the kernel goes up from its target, and only `cd` does not. */
export function rawPathOf(word: Word, site: Site, folder = site.folders[0] as string): string {
  const texts = word.parts.map((part) => {
    if (part.kind === 'tilde') return part.user === '+' ? folder : homeOf(part.user, site);
    if ('name' in part && part.name === 'HOME') return site.home;
    return ('name' in part && part.name === 'PWD') || part.text === '$(pwd)' ? folder : part.text;
  });
  // A tilde is expanded after `of=`, and by many programs themselves.
  const path = texts.join('').replace(/^~(?=\/)/, () => site.home);
  return path.startsWith('/') ? path : childOf(folder, path);
}

function homeOf(user: string, site: Site): string {
  if (user === '') return site.home;
  return user === 'root' ? '/root' : `/home/${user}`;
}

/** Follows `cd` through a line, one subshell apart from another. */
export class SiteTracker {
  private readonly foldersBySubshell = new Map<number, string[]>();
  private readonly first: Site;

  constructor(first: Site) {
    this.first = first;
  }

  siteOf({ context }: SimpleCommand): Site {
    const base = context.remote ? firstSite(undefined, this.first.budget) : this.first;
    const moved = [0, ...context.subshells].map((id) => this.foldersBySubshell.get(id)).findLast(Boolean);
    const site = { ...base, folders: moved ?? base.folders };
    const targets = context.wrappers.flatMap(({ program, args }) =>
      program === 'env' ? readFlags(args, { values: '-C --chdir' }).valuesOf('-C --chdir') : [],
    );
    return { ...site, folders: [...targets.map((word) => pathOf(word, site)), ...site.folders] };
  }

  /** Takes note of a command, given each reading of its arguments. */
  follow(command: SimpleCommand, readings: Word[][]): void {
    if (command.program !== 'cd' && command.program !== 'pushd') return;
    const site = this.siteOf(command);
    const targets = readings.map(
      (args) => readFlags(args).operands[0] ?? wordOf([{ kind: 'tilde', text: '~', user: '' }]),
    );
    const reached = site.folders.flatMap((folder) =>
      targets.map((word) => (word.text === '-' ? (site.folders[1] ?? SOME_FOLDER) : pathOf(word, site, folder))),
    );
    const folders = [...new Set([...reached, ...site.folders])].slice(0, MAX_FOLDERS);
    this.foldersBySubshell.set(command.context.subshells.at(-1) ?? 0, folders);
  }
}

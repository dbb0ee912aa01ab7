import { type Dirent, readlinkSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { childOf, entriesInFolder, selfAndAncestors, statsAt } from './scope.js';

/** What a command touches cannot be told. The message completes "cannot be undone: ...". */
export class Unknowable extends Error {}
export class UnknownProgram extends Unknowable {
  constructor(name: string) {
    super(`what ${name} changes is not known`);
  }
}
export class OutOfTime extends Error {}

export const DEPENDS = 'its targets depend on an earlier part of the line';

export type Kind = 'file' | 'folder' | 'link' | 'special' | 'absent';
/** What an earlier part of the line leaves at a path. `unknown` may be or hold anything, links included. */
export type Outcome = 'file' | 'folder' | 'absent' | 'unknown' | { copyOf: string };

interface Guess {
  outcome: Outcome;
  step: number;
  isLikely: boolean;
}

const MOST_LINKS = 40;
/** A stall of a busy machine must not cost a small command its undo: this many looks may run over the time. */
const SPARE_LOOKS = 1000;
/** By how many times the limit, at most. */
const OVERRUN = 3;

export function kindOf(stats: Stats | Dirent | undefined): Kind {
  if (!stats) return 'absent';
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'folder';
  return stats.isSymbolicLink() ? 'link' : 'special';
}

/**
 * The files as a command will find them, after the earlier parts of its line. Those may fail, so their outcomes are
 * only guesses. That is safe because each such path is saved whole: a wrong guess can lead outside it only through a
 * link or a listing, and both are refused.
 */
export class Disk {
  private deadline: number;
  private readonly overrunMs: number;
  private spareLooks = SPARE_LOOKS;
  private readonly kinds = new Map<string, Kind>();
  private readonly listings = new Map<string, string[]>();
  private readonly outcomes = new Map<string, Guess[]>();
  private readonly alteredFolders = new Map<string, number>();
  /** Where each spelling of a folder leads in this step. */
  private readonly folders = new Map<string, string>();
  private step = 0;
  private firstAlteringStep = Number.POSITIVE_INFINITY;

  constructor(limitMs: number) {
    this.deadline = performance.now() + limitMs;
    this.overrunMs = OVERRUN * limitMs;
  }

  checkTime(): void {
    if (performance.now() > this.deadline + (this.spareLooks-- > 0 ? this.overrunMs : 0)) throw new OutOfTime();
  }

  /** So that "at least" has something to say after the time ran out. */
  renewSpareLooks(): void {
    this.spareLooks = SPARE_LOOKS;
  }

  /** Waits for work that has a limit of its own. */
  async offTheClock<Result>(work: () => Promise<Result>): Promise<Result> {
    const start = performance.now();
    try {
      return await work();
    } finally {
      this.deadline += performance.now() - start;
    }
  }

  /** Outcomes count from the next step on. */
  nextStep(): void {
    this.step++;
    this.folders.clear();
  }

  expect(path: string, outcome: Outcome, isLikely: boolean): void {
    this.firstAlteringStep = Math.min(this.firstAlteringStep, this.step);
    this.outcomes.set(path, [...(this.outcomes.get(path) ?? []), { outcome, step: this.step, isLikely }]);
    if (!this.alteredFolders.has(dirname(path))) this.alteredFolders.set(dirname(path), this.step);
  }

  isGuess(path: string): boolean {
    return this.outcomesOver(path, this.step).length > 0;
  }

  kindAt(path: string, step = this.step): Kind {
    this.checkTime();
    const onDisk = this.kinds.get(path) ?? kindOf(statsAt(path));
    this.kinds.set(path, onDisk);
    const outcomes = this.outcomesOver(path, step);
    const guesses = outcomes.map(({ outcome, rest, step: earlier }): Kind => {
      if (typeof outcome === 'object') return this.kindAt(outcome.copyOf + rest, earlier);
      if (outcome === 'unknown') return 'link';
      return rest ? 'absent' : outcome;
    });
    if (guesses.length > 0 && [onDisk, ...guesses].some((kind) => kind === 'link' || kind === 'special')) {
      throw new Unknowable(DEPENDS);
    }
    return guesses[outcomes.findLastIndex(({ isLikely }) => isLikely)] ?? onDisk;
  }

  /** Nothing for what is no folder. */
  list(folder: string): string[] {
    const isAltered = (this.alteredFolders.get(folder) ?? this.step) < this.step;
    if (isAltered || this.isGuess(folder)) throw new Unknowable(DEPENDS);
    if (this.kindAt(folder) !== 'folder') return [];
    const known = this.listings.get(folder);
    if (known) return known;
    const entries = entriesInFolder(folder);
    for (const entry of entries) this.kinds.set(childOf(folder, entry.name), kindOf(entry));
    const names = entries.map(({ name }) => name);
    this.listings.set(folder, names);
    return names;
  }

  /** As the kernel reads a path: `..` after a link leaves the link's target, and a last `/` follows a link. */
  resolve(path: string, cwd: string | undefined, followsLast: boolean): string {
    if (cwd === undefined && !path.startsWith('/')) throw new Unknowable('the folder that it runs in is unknown');
    const start = cwd === undefined || path.startsWith('/') ? '/' : cwd;
    const slash = path.lastIndexOf('/');
    const [above, name] = [`${start}/${path.slice(0, slash + 1)}`, path.slice(slash + 1)];
    const folder = this.folders.get(above) ?? this.follow('/', above, true);
    this.folders.set(above, folder);
    return this.follow(folder, name, followsLast);
  }

  private follow(from: string, path: string, followsLast: boolean): string {
    const pending = path.split('/').reverse();
    let [at, links] = [from, 0];
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (name === '' || name === '.') continue;
      const next = name === '..' ? dirname(at) : childOf(at, name);
      if ((pending.length === 0 && !followsLast) || this.kindAt(next) !== 'link') {
        at = next;
        continue;
      }
      if (++links > MOST_LINKS) throw new Unknowable(`${path} is a loop of links`);
      const target = readlinkSync(next);
      if (target.startsWith('/')) at = '/';
      pending.push(...target.split('/').reverse());
    }
    return at;
  }

  private outcomesOver(path: string, before: number): (Guess & { rest: string })[] {
    if (before <= this.firstAlteringStep) return [];
    return [...selfAndAncestors(path)]
      .flatMap((at) => this.outcomes.get(at)?.map((found) => ({ ...found, rest: path.slice(at.length) })) ?? [])
      .filter(({ step }) => step < before)
      .sort((a, b) => a.step - b.step || b.rest.length - a.rest.length);
  }
}

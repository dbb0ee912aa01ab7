import { constants, type Stats } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { IgnoreRules } from '../files/ignore-rules.js';
import { isAllowed, namesInFolder, readFolder, statsAt } from '../system/names.js';
import { childOf } from '../system/paths.js';
import { type FileState, type FileStates, stateOf } from './file-state.js';
import { isGitLock, isGitObjectStore } from './git.js';

export interface WalkOptions {
  /** Neither looked at nor entered. */
  skips(path: string): boolean;
  /** Listed itself, but not entered. */
  passesBy?(path: string, found: number): boolean;
  /** With these, the folders that can be made again are not entered, but named in `ignored`. */
  rules?: IgnoreRules;
  maxEntries?: number;
  /** In the time of `performance.now()`. */
  deadline?: number;
  pause(): Promise<void> | undefined;
  /** Called for a folder before it is entered, to open one that its owner has closed. */
  open?(path: string): void;
}

export interface Tree {
  entries: FileStates;
  ignored: string[];
}

/** As good as ignored, in a folder that has no .gitignore. */
const REBUILT = new Set(['node_modules', '.venv', 'venv', '.tox', '.cache', '__pycache__']);

/** All that is at and under a path, on one file system, with no link followed. Undefined past a limit. */
export async function walk(start: string, options: WalkOptions): Promise<Tree | undefined> {
  const { skips, passesBy, maxEntries = Number.POSITIVE_INFINITY, deadline = Number.POSITIVE_INFINITY } = options;
  const tree: Tree = { entries: new Map(), ignored: [] };
  const device = statsAt(start)?.dev;
  const pending = [{ folder: dirname(start), names: [basename(start)], rules: options.rules }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    for (const name of next.names) {
      const path = childOf(next.folder, name);
      const stats = skips(path) || isGitLock(path) ? undefined : statsAt(path);
      if (!stats) continue;
      const entry = stateOf(stats);
      tree.entries.set(path, entry);
      if (tree.entries.size > maxEntries) return undefined;
      if (tree.entries.size % 64 === 0) {
        if (performance.now() > deadline) return undefined;
        await options.pause();
      }
      if (entry.kind !== 'folder') continue;
      const rules = path === start ? undefined : next.rules;
      const isIgnored =
        rules && (REBUILT.has(name) || isGitObjectStore(path) || (!rules.mayBeSlow && rules.ignores(path, true)));
      if (isIgnored && stats.dev === device) tree.ignored.push(path);
      const isPassed = isIgnored || stats.dev !== device || passesBy?.(path, tree.entries.size);
      const names = isPassed ? undefined : namesIfOpen(path, entry, options);
      if (!names) entry.isUnlisted = true;
      else pending.push({ folder: path, names, rules: rules ? await rules.inside(path, new Set(names)) : next.rules });
    }
  }
  return tree;
}

/** A folder can be open to a listing, and closed to any look at what is in it. */
function namesIfOpen(path: string, { mode, uid }: FileState, { open }: WalkOptions): string[] | undefined {
  if ((mode & 0o500) !== 0o500 || uid !== process.getuid?.()) {
    open?.(path);
    if (!isAllowed(path, constants.X_OK)) return undefined;
  }
  return readFolder(path);
}

/** The files beside `a.log` that a program may make of it, or make it of: `a`, `a.log.gz`, `a.log~`, `a.pdf`. */
export function siblingsOf(paths: string[]): string[] {
  const stemOf = (name: string): string => name.replace(/(?<=.)\..*|~$/s, '');
  const stems = new Map<string, Set<string>>();
  for (const path of paths)
    stems.set(dirname(path), (stems.get(dirname(path)) ?? new Set()).add(stemOf(basename(path))));
  return [...stems].flatMap(([folder, wanted]) =>
    namesInFolder(folder)
      .filter((name) => wanted.has(stemOf(name)) && statsAt(childOf(folder, name))?.isDirectory() === false)
      .map((name) => childOf(folder, name)),
  );
}

/**
 * Looks at single paths as they are at one moment. A path is absent when a link has taken the place of a folder above
 * it, or when the file system knows it only under another case of letters.
 */
export class PathLooker {
  private readonly listings = new Map<string, Set<string> | undefined>();

  private readonly isKnown: (folder: string, stats: Stats) => boolean;

  /** `isKnown` says of a folder that it holds the names that it held, which spares a listing. */
  constructor(isKnown: PathLooker['isKnown'] = () => false) {
    this.isKnown = isKnown;
  }

  statsAt(path: string): Stats | undefined {
    const slash = path.lastIndexOf('/');
    return path === '/' || this.holds(path.slice(0, slash) || '/', path.slice(slash + 1)) ? statsAt(path) : undefined;
  }

  private holds(folder: string, name: string): boolean {
    if (!this.listings.has(folder)) {
      const stats = this.statsAt(folder);
      const names = !stats?.isDirectory() ? [] : this.isKnown(folder, stats) ? undefined : readFolder(folder);
      this.listings.set(folder, names && new Set(names));
    }
    const names = this.listings.get(folder);
    // A folder can be open to pass through, and closed to a listing.
    return !names || names.has(name) || names.has(name.normalize('NFD'));
  }
}

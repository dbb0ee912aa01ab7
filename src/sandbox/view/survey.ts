import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { ownFiles } from '../../command/risk/own-files.js';
import { Visibility } from '../../command/risk/visibility.js';
import { cacheFolder, homeFolder } from '../../config/paths.js';
import type { ShellFacts } from '../../core/shell.js';
import { namesInFolder, realPath, statsAt } from '../../system/names.js';
import { childOf, isWithin, selfAndAncestors } from '../../system/paths.js';
import { mayHoldToken } from './cleaned.js';
import { type Listing, listingOf } from './listing.js';
import { holdsHistory, holdsPackages } from './packages.js';

/**
 * `listed`: its files are known, and are shown but for the private ones. `packages`: shown whole, unread.
 * `closed`: not looked into, so not shown. `sealed`: never shown.
 */
export type FolderKind = 'listed' | 'packages' | 'closed' | 'sealed';

/** The sandbox has its own. */
export const KERNEL_FOLDERS = /^\/(proc|sys|dev)(\/|$)/;
/** Opening a folder takes as long as reading so many entries. */
const FOLDER_COST = 40;
const REST_EVERY_MS = 20;

/**
 * The part of the file system that has been searched for credentials. Nothing else is shown to a command, so the
 * search can start small, and widen when the command comes to a closed folder.
 */
export class Survey {
  readonly home: string;
  private readonly listings = new Map<string, Listing | undefined>();
  /** Folders that were asked for, and not only passed on the way. */
  private readonly wanted = new Set<string>();
  /** Where links with private names lead, and each link. */
  private readonly linked = new Map<string, string>();
  private readonly visibility: Visibility;
  private readonly ownKindOf: ReturnType<typeof ownFiles>;
  private readonly cache: string;
  private readonly mountPoints: ReadonlySet<string>;
  private skipsHistory = true;

  constructor({ cwd, environment }: ShellFacts, mountPoints: readonly string[]) {
    this.mountPoints = new Set(mountPoints);
    this.home = realPath(homeFolder(environment)) ?? homeFolder(environment);
    this.visibility = new Visibility(cwd, environment);
    this.ownKindOf = ownFiles(environment);
    this.cache = join(cacheFolder(environment), 'listings');
  }

  /** Makes a folder's files reachable. It has no link in it, and need not exist. */
  reach(folder: string): void {
    for (const at of [...selfAndAncestors(folder)].reverse()) {
      if (this.kindOf(at) === 'closed' && statsAt(at)?.isDirectory()) this.list(at);
      if (this.kindOf(at) !== 'listed') return;
    }
  }

  /** Lists a folder, and all below it if that takes no more than `budget`. Half a tree would only add closed folders. */
  openIfSmall(folder: string, budget: number): void {
    this.reach(dirname(folder));
    const opened: string[] = [];
    let left = budget;
    for (const { at, cost } of this.walk(folder)) {
      if (at !== folder && cost > 0) opened.push(at);
      left -= at === folder ? FOLDER_COST * (this.listingOf(at)?.folders.length ?? 0) : cost;
      if (left >= 0) continue;
      for (const each of opened) this.listings.delete(each);
      return;
    }
  }

  /** Lists a folder and those in it, then more, nearest first, until about `budget` entries have been read. */
  async open(folder: string, budget: number, signal: AbortSignal): Promise<void> {
    // One on another file system may be far away, so it is entered only for a command that has come to it.
    const children = (this.listingOf(folder)?.folders ?? []).map((name) => childOf(folder, name));
    const nearest = new Set([folder, ...children]);
    let [left, restedAt] = [budget, performance.now()];
    for (const { at, cost } of this.walk(folder, nearest)) {
      left -= cost;
      if (left < 0 && !nearest.has(at)) return;
      if (performance.now() - restedAt < REST_EVERY_MS) continue;
      await setImmediate(undefined, { signal });
      restedAt = performance.now();
    }
  }

  /** From now on a repository's objects are files like any other. */
  includeHistory(): void {
    this.skipsHistory = false;
  }

  kindOf(folder: string): FolderKind {
    if (this.listings.has(folder)) return this.listings.get(folder) ? 'listed' : 'sealed';
    if (holdsPackages(folder, this.home) || (this.skipsHistory && holdsHistory(folder))) return 'packages';
    return this.isOwn(folder) ? 'sealed' : 'closed';
  }

  listingOf(folder: string): Listing | undefined {
    return this.listings.get(folder);
  }

  get listed(): string[] {
    return [...this.listings.keys()].filter((folder) => this.listings.get(folder));
  }

  isWanted(folder: string): boolean {
    return this.wanted.has(folder);
  }

  /** The files in a listed folder that may be private, by their own names or those of links to them. */
  suspectsIn(folder: string): string[] {
    const targets = [...this.linked.keys()];
    const isLinked = targets.some((target) => isWithin(folder, target));
    const names = isLinked ? namesInFolder(folder) : (this.listingOf(folder)?.suspects ?? []);
    return [
      ...new Set([
        ...names.map((name) => childOf(folder, name)),
        ...targets.filter((target) => dirname(target) === folder),
      ]),
    ];
  }

  /** Its path, and those by which links lead to it, as `~/.netrc` may into a folder of dotfiles. */
  namesOf(file: string): string[] {
    const others = [...this.linked].flatMap(([target, link]) =>
      isWithin(file, target) ? link + file.slice(target.length) : [],
    );
    return [file, ...others];
  }

  isPrivate(file: string): boolean {
    return this.namesOf(file).some((name) => this.visibility.whyPrivate(name) !== undefined);
  }

  /** panemate's records, settings and keys. */
  isOwn(path: string): boolean {
    return (this.ownKindOf(path) ?? 'programs') !== 'programs';
  }

  /** Lists as it goes, nearest first. Of mount points it enters only those `given`. */
  private *walk(folder: string, given = new Set([folder])): Generator<{ at: string; cost: number }> {
    const queue = [folder];
    for (const at of queue) {
      const kind = this.kindOf(at);
      if (kind === 'sealed' || kind === 'packages' || KERNEL_FOLDERS.test(at)) continue;
      if (kind === 'closed' && this.mountPoints.has(at) && !given.has(at)) continue;
      const cost = kind === 'closed' ? FOLDER_COST + (this.list(at)?.cost ?? 0) : 0;
      this.wanted.add(at);
      yield { at, cost };
      for (const name of this.listingOf(at)?.folders ?? []) queue.push(childOf(at, name));
    }
  }

  private list(folder: string): Listing | undefined {
    const listing = KERNEL_FOLDERS.test(folder) ? undefined : listingOf(folder, this.cache);
    this.listings.set(folder, listing);
    for (const link of listing?.links.map((name) => childOf(folder, name)) ?? []) {
      const target = realPath(link);
      const isTelling = mayHoldToken(link) || this.isPrivate(link) || link === join(this.home, '.config');
      if (target && isTelling) this.linked.set(target, link);
    }
    return listing;
  }
}

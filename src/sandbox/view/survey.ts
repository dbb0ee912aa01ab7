import { dirname, join } from 'node:path';
import { ownFiles } from '../../command/risk/own-files.js';
import { Visibility } from '../../command/risk/visibility.js';
import { cacheFolder, homeFolder } from '../../config/paths.js';
import type { ShellFacts } from '../../core/shell.js';
import { realPath, statsAt } from '../../system/names.js';
import { childOf, selfAndAncestors } from '../../system/paths.js';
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

/**
 * The part of the file system that has been searched for credentials. Nothing else is shown to a command, so the
 * search can start small, and widen when the command comes to a closed folder.
 */
export class Survey {
  readonly home: string;
  private readonly listings = new Map<string, Listing | undefined>();
  /** Folders that were asked for, and not only passed on the way. */
  private readonly wanted = new Set<string>();
  private readonly visibility: Visibility;
  private readonly ownKindOf: ReturnType<typeof ownFiles>;
  private readonly cache: string;
  private skipsHistory = true;

  constructor({ cwd, environment }: ShellFacts) {
    this.home = realPath(homeFolder(environment)) ?? homeFolder(environment);
    this.visibility = new Visibility(cwd, environment);
    this.ownKindOf = ownFiles(environment);
    this.cache = join(cacheFolder(environment), 'listings');
  }

  /** Makes a path reachable. It has no link in it, and need not exist. */
  reach(path: string): void {
    for (const folder of [...selfAndAncestors(dirname(path))].reverse()) {
      if (this.kindOf(folder) === 'closed' && statsAt(folder)?.isDirectory()) this.list(folder);
      if (this.kindOf(folder) !== 'listed') return;
    }
  }

  /** Lists a folder and those in it, nearest first, until about `budget` entries have been read. */
  open(folder: string, budget: number): void {
    this.reach(folder);
    const queue = [folder];
    let left = budget;
    for (const at of queue) {
      const kind = this.kindOf(at);
      if (kind === 'sealed' || kind === 'packages' || KERNEL_FOLDERS.test(at)) continue;
      if (kind === 'closed') {
        if (left < 0) return;
        left -= FOLDER_COST + (this.list(at)?.cost ?? 0);
      }
      this.wanted.add(at);
      for (const name of this.listingOf(at)?.folders ?? []) queue.push(childOf(at, name));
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

  isPrivate(file: string): boolean {
    return this.visibility.whyPrivate(file) !== undefined;
  }

  /** panemate's records, settings and keys. */
  isOwn(path: string): boolean {
    return path.toLowerCase().includes('/panemate') && (this.ownKindOf(path) ?? 'programs') !== 'programs';
  }

  private list(folder: string): Listing | undefined {
    const listing = KERNEL_FOLDERS.test(folder) ? undefined : listingOf(folder, this.cache);
    this.listings.set(folder, listing);
    return listing;
  }
}

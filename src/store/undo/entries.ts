import { createHash } from 'node:crypto';
import { createReadStream, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { kindOf } from '../../command/effects/disk.js';
import { type Target, walk, withoutRepeats } from '../../command/effects/scope.js';
import { copyPath, type Entry } from './format.js';

/** Node sets a time to the microsecond only, by way of a float. */
const TIME_ERROR_MS = 0.005;

/** What the targets hold now. By default, what cannot be reached counts as absent. */
export function scan(targets: Target[], onError: (error: unknown) => void = () => {}): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (const target of withoutRepeats(targets)) {
    if (!isRealFolder(dirname(target.path))) continue;
    for (const [path, stats] of walk(target, onError)) {
      if (!entries.has(path)) entries.set(path, entryOf(path, stats, target.contents));
    }
  }
  return entries;
}

/** False when a link has taken the place of the folder, or of one above it. */
export function isRealFolder(path: string): boolean {
  try {
    // The native call would also put right the case of letters on macOS.
    return realpathSync(path) === path;
  } catch {
    return false;
  }
}

function entryOf(path: string, stats: Stats, contents: boolean): Entry {
  const { size, mtimeMs, ctimeMs, uid, gid } = stats;
  const kind = kindOf(stats) as Entry['kind'];
  const entry: Entry = {
    kind,
    mode: stats.mode & 0o7777,
    size,
    mtimeMs,
    ctimeMs,
    inode: stats.ino,
    links: stats.nlink,
    uid,
    gid,
  };
  if (kind === 'link') entry.target = readlinkSync(path);
  if (!contents) entry.modeOnly = true;
  return entry;
}

export function sameTime(a: Entry, b: Entry): boolean {
  return Math.abs(a.mtimeMs - b.mtimeMs) < TIME_ERROR_MS;
}

/** All but a file's bytes and the times. */
export function sameShape(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b) return a === b;
  return a.kind === b.kind && a.mode === b.mode && a.target === b.target && (a.kind !== 'file' || a.size === b.size);
}

/** Undefined for a file that cannot be read. */
export async function digestOf(path: string): Promise<string | undefined> {
  const hash = createHash('sha256');
  try {
    for await (const piece of createReadStream(path)) hash.update(piece);
    return hash.digest('hex');
  } catch {
    return undefined;
  }
}

export async function matchesCopy(level: string, before: Entry, path: string): Promise<boolean> {
  return before.copy === undefined || (await digestOf(copyPath(level, before.copy))) === (await digestOf(path));
}

/** A few at a time. After a failure it starts no more, and waits for those under way before it throws. */
export async function inParallel<Item>(items: Item[], act: (item: Item) => Promise<unknown>): Promise<void> {
  let next = 0;
  const failures: unknown[] = [];
  const work = async (): Promise<void> => {
    while (next < items.length && failures.length === 0) {
      await act(items[next++] as Item).catch((error) => failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: 8 }, work));
  if (failures.length > 0) throw failures[0];
}

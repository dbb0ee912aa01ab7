import { constants, readFileSync, statSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PRIVATE_FOLDER } from '../config/paths.js';
import { withLock } from '../system/lock.js';
import { isAllowed, namesInFolder, statsAt } from '../system/names.js';
import { writeWhole } from '../system/write-file.js';
import { CopyWriter, share } from './copies.js';
import { described, digestOfBytes, type FileState, type FileStates, isUntouched } from './file-state.js';
import { pacer } from './pace.js';
import type { CheckpointPlan } from './plan.js';

/** The list is a base, and what has changed since, so that a small change to a large project writes little. */
const [BASE, RECENT] = ['checkpoint.json', 'checkpoint-recent.json'];
const CHECKPOINT_FILES = [BASE, RECENT];
const MAX_RECENT = 500;

export const isCacheName = (name: string): boolean => name.startsWith('cache-');
export const cacheNameOf = (root: string): string => `cache-${digestOfBytes(root).slice(0, 16)}`;

export interface Wanted extends Pick<CheckpointPlan, 'entries' | 'uncopied' | 'madeAtMs' | 'root'> {
  /** The files that are sure to be deleted next. */
  doomed?: ReadonlySet<string>;
}

/**
 * Brings a project's cached checkpoint up to date, which copies only what has changed. With `record`, that folder gets
 * the checkpoint too, and keeps it whatever becomes of the cache. With no project, the copies go straight there.
 */
export async function takeCheckpoint(
  store: string,
  plan: Wanted,
  signal: AbortSignal | undefined,
  record?: string,
): Promise<FileStates> {
  if (!plan.root) return record ? update(record, plan, signal) : new Map();
  const name = cacheNameOf(plan.root);
  const cache = join(store, name);
  const work = async (): Promise<FileStates> => {
    await mkdir(cache, { recursive: true, mode: PRIVATE_FOLDER });
    const entries = await update(cache, plan, signal);
    for (const file of record ? namesInFolder(cache) : []) await share(join(cache, file), join(record ?? '', file));
    return entries;
  };
  return withLock(store, name, work, { signal, patienceMs: Number.POSITIVE_INFINITY });
}

/** Throws when it is missing or damaged. */
export function readCheckpoint(folder: string): FileStates {
  const { base, recent } = readLists(folder);
  return applied(new Map(base), recent);
}

type Recent = [string, FileState | null][];

/** The base that was read last, for a pane's next checkpoint. Its file is never changed in place. */
let lastBase: { stamp: string; entries: FileStates } | undefined;

function readLists(folder: string): { base: FileStates; recent: Recent } {
  const read = (name: string): unknown => JSON.parse(readFileSync(join(folder, name)).toString());
  const { ino, mtimeMs, size } = statSync(join(folder, BASE));
  const stamp = [ino, mtimeMs, size].join();
  if (lastBase?.stamp !== stamp) lastBase = { stamp, entries: new Map(read(BASE) as [string, FileState][]) };
  return { base: lastBase.entries, recent: statsAt(join(folder, RECENT)) ? (read(RECENT) as Recent) : [] };
}

function applied(base: FileStates, recent: Recent): FileStates {
  for (const [path, entry] of recent) entry ? base.set(path, entry) : base.delete(path);
  return base;
}

async function update(folder: string, plan: Wanted, signal: AbortSignal | undefined): Promise<FileStates> {
  const { base, recent } = listsOrNone(folder);
  const lastRecent = new Map(recent);
  const sizes = new Map(namesInFolder(folder).map((name) => [name, statsAt(join(folder, name))?.size ?? 0]));
  const isWhole = ({ copy, size }: FileState): boolean =>
    copy !== undefined && (sizes.get(copy.file) ?? -1) >= copy.offset + size;
  const [entries, writer, pause] = [new Map<string, FileState>(), new CopyWriter(folder), pacer(signal)];
  const used = new Set<string>();
  const changed: Recent = [];
  try {
    await writer.writing(async () => {
      for (const [path, seen] of plan.entries) {
        const inBase = base.get(path);
        const last = lastRecent.has(path) ? lastRecent.get(path) : inBase;
        const wantsCopy = seen.kind === 'file' && !plan.uncopied.has(path);
        const known = last && (!wantsCopy || isWhole(last)) ? last : undefined;
        let entry = known && isUntouched(known, seen) && known.isUnlisted === seen.isUnlisted ? known : undefined;
        if (!entry) {
          await pause();
          entry = distrusted(described(path, seen), plan.madeAtMs);
          if (wantsCopy)
            entry = await copied(
              path,
              entry,
              plan.doomed?.has(path) ? writer.adopt(path, entry) : writer.add(path, entry, known),
            );
        }
        entries.set(path, entry);
        if (entry.copy) used.add(entry.copy.file);
        if (entry !== inBase) changed.push([path, entry]);
      }
    });
    for (const path of base.keys()) if (!entries.has(path)) changed.push([path, null]);
    await writeLists(folder, entries, base.size === 0 || changed.length > MAX_RECENT ? undefined : changed, recent);
  } catch (error) {
    await removeFiles(folder, (name) => !sizes.has(name) && !CHECKPOINT_FILES.includes(name));
    throw error;
  }
  if (plan.root) await removeFiles(folder, (name) => !used.has(name) && !CHECKPOINT_FILES.includes(name));
  return entries;
}

function listsOrNone(folder: string): ReturnType<typeof readLists> {
  try {
    return readLists(folder);
  } catch {
    return { base: new Map(), recent: [] };
  }
}

/** With no `changed`, the base is written anew. Any mix of old and new lists is safe, since each entry is checked. */
async function writeLists(
  folder: string,
  entries: FileStates,
  changed: Recent | undefined,
  was: Recent,
): Promise<void> {
  const write = (name: string, list: Recent): Promise<void> => replace(join(folder, name), JSON.stringify(list));
  if (!changed) {
    await rm(join(folder, RECENT), { force: true });
    await write(BASE, [...entries]);
  } else if (JSON.stringify(changed) !== JSON.stringify(was)) await write(RECENT, changed);
}

/** An open record may share the old file, which must stay as it is. */
async function replace(path: string, text: string): Promise<void> {
  await rm(path, { force: true });
  await writeWhole(path, text, { isPrivate: true });
}

/** A file that changed in the same tick of the clock as it was looked at can change again and keep its times. */
function distrusted(entry: FileState, lookedAtMs: number): FileState {
  const tickMs = entry.ctimeMs % 1000 === 0 ? 2000 : 20;
  return entry.ctimeMs > lookedAtMs - tickMs ? { ...entry, ctimeMs: 0 } : entry;
}

/** A file that has just gone, or been closed to us, is listed with no copy. */
async function copied(path: string, entry: FileState, copying: Promise<FileState>): Promise<FileState> {
  try {
    return await copying;
  } catch (error) {
    if (statsAt(path)?.isFile() && isAllowed(path, constants.R_OK)) throw error;
    return entry;
  }
}

export async function removeFiles(folder: string, isUnwanted: (name: string) => boolean): Promise<void> {
  for (const name of namesInFolder(folder).filter(isUnwanted)) {
    await rm(join(folder, name), { force: true, recursive: true });
  }
}

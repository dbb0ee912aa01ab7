import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Settings } from '../config/settings-schema.js';
import { counted, MEGABYTE } from '../core/quantities.js';
import { tryLock } from '../system/lock.js';
import { namesInFolder, statsAt } from '../system/names.js';
import { isCacheName, removeFiles } from './checkpoint.js';
import {
  createdAtMs,
  HEADER,
  listRecords,
  RECORD_NAME,
  removeRecord,
  type UndoRecord,
  writeHeader,
} from './records.js';

const DAY_MS = 24 * 60 * 60 * 1000;
/** A record with no copies says only that a step cannot be undone. This many are kept, for this long after they expire. */
const NAMES = { count: 200, days: 30 };

interface Cache {
  name: string;
  bytes: number;
  usedAtMs: number;
}

/** Removes the copies that are too old or too much. Their records stay, to say so. */
export async function prune(
  store: string,
  { max_age_days: days, max_total_mb: megabytes }: Settings['undo'],
): Promise<void> {
  const oldest = Date.now() - days * DAY_MS;
  const records = listRecords(store);
  const busy = busyIn(records);
  const held: UndoRecord[] = [];
  let names = 0;
  for (const record of records) {
    const { bytes, count, endedAtMs = createdAtMs(record.id) } = record.header;
    if (busy.has(record.id) || record.flaw === 'newer') continue;
    if (record.flaw) await (endedAtMs < oldest ? removeRecord(record) : undefined);
    else if (bytes > 0 && endedAtMs < oldest)
      await dropCopies(record, `after ${counted(days, 'day')} (undo.max_age_days)`);
    else if (count > 0 || record.header.isProvisional) held.push(record);
    else if (++names > NAMES.count || endedAtMs < oldest - NAMES.days * DAY_MS) await removeRecord(record);
  }
  const ids = new Set(records.map(({ id }) => id));
  await removeFiles(store, (name) => RECORD_NAME.test(name) && !ids.has(name) && createdAtMs(name) < oldest);

  const [inUse, ...idle] = await cachesAfterExpiry(store, oldest);
  let excess =
    [inUse, ...idle, ...held.map(({ header }) => header)].reduce((sum, part) => sum + (part?.bytes ?? 0), 0) -
    megabytes * MEGABYTE;
  // A cache can be made again, but the one in use would be at the very next command.
  for (const part of [...idle.toReversed(), ...held.slice(1).reverse(), ...(inUse ? [inUse] : [])]) {
    if (excess <= 0) return;
    excess -= 'header' in part ? part.header.bytes : part.bytes;
    if ('header' in part) await dropCopies(part, 'to make room (undo.max_total_mb)');
    else await unlessBusy(store, part.name, () => dropCache(store, part.name));
  }
}

/** Removes every copy, but for those of a command that still runs. */
export async function purge(store: string, records: UndoRecord[]): Promise<void> {
  const busy = busyIn(records);
  for (const name of namesInFolder(store)) {
    if (isCacheName(name)) await unlessBusy(store, name, () => dropCache(store, name));
    else if (name !== 'locks' && !busy.has(name)) await removeRecord({ folder: join(store, name) });
  }
}

/** All that the copies take. A file with several names counts once. */
export function bytesOnDisk(store: string): number {
  const files = namesInFolder(store).flatMap((name) => filesIn(join(store, name)));
  return [...new Map(files.map(({ ino, size }) => [ino, size])).values()].reduce((sum, size) => sum + size, 0);
}

export function dropCache(store: string, name: string): Promise<void> {
  return rm(join(store, name), { recursive: true, force: true });
}

/** The ids of those that run, and of those that are being reverted. */
function busyIn(records: UndoRecord[]): Set<string | undefined> {
  return new Set(records.flatMap(({ id, header }) => (header.running ? [id, header.reverts] : [])));
}

async function dropCopies(record: UndoRecord, why: string): Promise<void> {
  const obstacle = record.header.count > 0 ? `its copy was pruned ${why}` : record.header.obstacle;
  await writeHeader(record, { count: 0, bytes: 0, positions: undefined, isProvisional: undefined, obstacle });
  await removeFiles(record.folder, (name) => name !== HEADER);
}

/** The last used first. A checkpoint copies again whatever has expired. */
async function cachesAfterExpiry(store: string, oldest: number): Promise<Cache[]> {
  const caches: Cache[] = [];
  for (const name of namesInFolder(store).filter(isCacheName)) {
    const folder = join(store, name);
    const isExpired = (file: string): boolean => (statsAt(join(folder, file))?.mtimeMs ?? 0) < oldest;
    const names = namesInFolder(folder);
    if (names.every(isExpired)) await unlessBusy(store, name, () => dropCache(store, name));
    else if (names.some(isExpired)) await unlessBusy(store, name, () => removeFiles(folder, isExpired));
    const files = filesIn(folder);
    const usedAtMs = Math.max(0, ...files.map(({ ctimeMs }) => ctimeMs));
    caches.push({ name, bytes: files.reduce((sum, { size }) => sum + size, 0), usedAtMs });
  }
  return caches.sort((a, b) => b.usedAtMs - a.usedAtMs);
}

function filesIn(folder: string): NonNullable<ReturnType<typeof statsAt>>[] {
  return namesInFolder(folder).flatMap((name) => statsAt(join(folder, name)) ?? []);
}

async function unlessBusy(store: string, name: string, work: () => Promise<void>): Promise<void> {
  const release = tryLock(store, name);
  if (release) await work().finally(release);
}

import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { codeOf } from '../core/failure.js';
import { namesInFolder } from '../system/names.js';
import { writeWhole } from '../system/write-file.js';
import type { Change } from './file-state.js';
import type { Coverage } from './plan.js';

export const VERSION = 2;
export const [HEADER, CHANGES, COVERAGE] = ['record.json', 'changes.json', 'coverage.json'];
export const RECORD_NAME = /^(\d{15})-[0-9a-f]{8}$/;

const absolutePath = z.string().startsWith('/');
const text = z.string().optional();
const flag = z.boolean().optional();

const headerSchema = z.object({
  version: z.literal(VERSION),
  /** Reverting an `undo` is a redo. */
  kind: z.enum(['change', 'undo']),
  /** As a sentence names it: `` `rm notes` ``, `the edit of a.txt`. */
  name: z.string(),
  isEdit: flag,
  cwd: absolutePath,
  project: absolutePath,
  conversation: text,
  /** The request that it was made for. */
  task: text,
  callId: text,
  /** The record that it reverts, and the undo or redo that it is a part of. */
  reverts: text,
  batch: text,
  startedAtMs: z.number(),
  /** Absent until it is closed. */
  endedAtMs: z.number().optional(),
  /** Until it is closed. */
  running: z
    .object({
      /** `left`: the wait for it has ended. `background`: it is a job that holds no other change up. */
      state: z.enum(['awaited', 'left', 'background']),
      /** What it keeps other changes out of. */
      paths: z.array(absolutePath),
      /** Those that it had when the wait ended. */
      processes: z.array(z.string()).optional(),
    })
    .optional(),
  /** It may leave work running that cannot be followed, as `setsid` does. */
  mayOutlive: flag,
  /** It may have gone on after it was closed. So it keeps its checkpoint, and is compared anew before each use. */
  isProvisional: flag,
  /** Of a revert that was cut short: the file that it was writing over. */
  torn: absolutePath.optional(),
  /** It ran something that may have changed what the checkpoint does not hold. */
  isOpenEnded: flag,
  /** Why all or some of it cannot be taken back. */
  obstacle: text,
  /** Why its changes may not all be its own. */
  doubt: text,
  /** How many paths it changed, the folder that holds them all, and the size of their copies. */
  count: z.number().default(0),
  within: absolutePath.optional(),
  bytes: z.number().default(0),
  /** Where each repository that it changed then stood, by its `.git`. */
  positions: z
    .record(
      z.string(),
      z.object({ branch: z.string(), commit: text, operation: text, packedAtMs: z.number().optional() }),
    )
    .optional(),
  /** Why the last try to revert it stopped. */
  failure: text,
});

const entrySchema = z.object({
  kind: z.enum(['file', 'folder', 'link', 'special']),
  mode: z.int(),
  uid: z.int(),
  gid: z.int(),
  size: z.number(),
  mtimeMs: z.number(),
  ctimeMs: z.number(),
  inode: z.number(),
  links: z.int(),
  target: text,
  attributes: z.record(z.string(), z.string()).optional(),
  digest: text,
  copy: z.object({ file: z.string().regex(/^copy-\w+$/), offset: z.number() }).optional(),
  staged: text,
  twin: absolutePath.optional(),
  isUnlisted: flag,
});

const changeList = z.array(
  z.object({
    path: absolutePath,
    before: entrySchema.optional(),
    after: entrySchema.optional(),
    keptContents: flag,
    wasMovedIn: flag,
  }),
);
const changesSchema = z.object({ changes: changeList, parked: changeList });

export type Header = z.output<typeof headerSchema>;

export interface Changes {
  changes: Change[];
  /** What the revert that made this record left alone. They rejoin the changes when it is reverted in turn. */
  parked: Change[];
}

export interface UndoRecord {
  id: string;
  folder: string;
  header: Header;
  /** Why it cannot be used. Its header is then made up, and is not to be written. */
  flaw?: 'damaged' | 'newer' | 'unclosed';
}

export const createdAtMs = (id: string): number => Number(id.slice(0, 15));

/** Newest first. */
export function listRecords(store: string): UndoRecord[] {
  const ids = namesInFolder(store).filter((name) => RECORD_NAME.test(name));
  return ids
    .sort()
    .reverse()
    .flatMap((id) => readRecord(store, id) ?? []);
}

/** Undefined for a folder that is being made or removed. */
export function readRecord(store: string, id: string): UndoRecord | undefined {
  const folder = join(store, id);
  let data: { version?: unknown } | undefined;
  try {
    data = readJson(folder, HEADER) as typeof data;
    return { id, folder, header: headerSchema.parse(data) };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    const flaw = typeof data?.version === 'number' && data.version > VERSION ? 'newer' : 'damaged';
    const obstacle = `its record, ${folder}, is ${flaw === 'newer' ? 'from a newer panemate' : 'damaged'}`;
    const times = { startedAtMs: createdAtMs(id), endedAtMs: createdAtMs(id) };
    const unknown = { kind: 'change', name: 'an unknown change', cwd: '/', project: '/', count: 0, bytes: 0 } as const;
    return { id, folder, flaw, header: { version: VERSION, ...unknown, ...times, obstacle } };
  }
}

/** It sorts after the newest even when the clock was set back. */
export function newRecordId(newest: UndoRecord | undefined): string {
  const time = Math.max(Date.now(), newest ? createdAtMs(newest.id) + 1 : 0);
  return `${String(time).padStart(15, '0')}-${randomBytes(4).toString('hex')}`;
}

export async function writeHeader(record: UndoRecord, changed: Partial<Header> = {}): Promise<void> {
  const header = { ...record.header, ...changed };
  await writeJson(record.folder, HEADER, header);
  record.header = header;
}

/** Throws when they are damaged. */
export function readChanges({ folder }: UndoRecord): Changes {
  return changesSchema.parse(readJson(folder, CHANGES));
}

export function changesOrNone(record: UndoRecord): Change[] {
  try {
    return readChanges(record).changes;
  } catch {
    return [];
  }
}

export const writeChanges = ({ folder }: UndoRecord, changes: Changes): Promise<void> =>
  writeJson(folder, CHANGES, changes);
export const readCoverage = ({ folder }: UndoRecord): Coverage => readJson(folder, COVERAGE) as Coverage;
export const writeCoverage = ({ folder }: UndoRecord, coverage: Coverage): Promise<void> =>
  writeJson(folder, COVERAGE, coverage);

/** The header goes first, so that a record which is half removed is none. */
export async function removeRecord({ folder }: Pick<UndoRecord, 'folder'>): Promise<void> {
  await rm(join(folder, HEADER), { force: true });
  await rm(folder, { recursive: true, force: true });
}

function readJson(folder: string, name: string): unknown {
  return JSON.parse(readFileSync(join(folder, name), 'utf8'));
}

function writeJson(folder: string, name: string, data: unknown): Promise<void> {
  return writeWhole(join(folder, name), JSON.stringify(data), { isPrivate: true });
}

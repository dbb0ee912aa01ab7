import { join } from 'node:path';
import type { Environment, LeftRunning } from '../core/shell.js';
import { stampOf } from '../system/liveness.js';
import { statsAt } from '../system/names.js';
import { readCheckpoint, removeFiles, takeCheckpoint } from './checkpoint.js';
import { CopyWriter } from './copies.js';
import { type Change, type Entries, type Entry, sameState } from './entry.js';
import { gitFoldersIn, positionOf } from './git.js';
import { folderAround, observe } from './observe.js';
import type { Coverage, Plan } from './plan.js';
import {
  CHANGES,
  COVERAGE,
  HEADER,
  type Header,
  listRecords,
  readChanges,
  readCoverage,
  removeRecord,
  type UndoRecord,
  writeChanges,
  writeCoverage,
  writeHeader,
} from './records.js';

/** After a longer command, the user may well have saved a file meanwhile. */
const LONG_MS = 4000;
const BLOCK_BYTES = 4096;

export interface Folders {
  state: string;
  store: string;
  /** What git is run with. */
  environment: Environment;
}

/** A record from its checkpoint to its close. This process holds its lock meanwhile. */
export class Recording {
  readonly record: UndoRecord;
  private readonly folders: Folders;
  private readonly release: () => void;
  private saved: { entries: Entries; coverage: Coverage } | undefined;

  constructor(record: UndoRecord, folders: Folders, release: () => void) {
    [this.record, this.folders, this.release] = [record, folders, release];
  }

  /** Resolves once the copies are on the disk. Until the coverage is written too, the command has not run. */
  async save(
    plan: Pick<Plan, 'entries' | 'uncopied' | 'madeAtMs' | 'root' | 'coverage'>,
    signal?: AbortSignal,
  ): Promise<Entries> {
    const { record } = this;
    const entries = await takeCheckpoint(this.folders.store, plan, signal, record.folder);
    await writeCoverage(record, plan.coverage);
    this.saved = { entries, coverage: plan.coverage };
    record.header.startedAtMs = Date.now();
    return entries;
  }

  /** For a command that never started. */
  async discard(): Promise<void> {
    await removeRecord(this.record).finally(this.release);
  }

  /** For a command that outlasts the wait. Should this process end first, a later one closes the record. */
  async leaveOpen({ pids }: LeftRunning, isBackground: boolean): Promise<void> {
    const processes = pids.flatMap((pid) => stampOf(pid) ?? []);
    await writeHeader(this.record, {
      running: { paths: this.record.header.running?.paths ?? [], processes, isBackground },
    });
  }

  /**
   * Makes the difference the record. `isLate` when nobody saw the command end. If this fails, as on a full disk, the
   * record stays open for a later try.
   */
  async close(isLate = false): Promise<void> {
    try {
      await this.writeDifference(isLate);
    } finally {
      this.release();
    }
  }

  private async writeDifference(isLate: boolean): Promise<void> {
    const { record } = this;
    const { folder, header } = record;
    const endedAtMs = Date.now();
    const { entries, coverage } = this.saved ?? { entries: readCheckpoint(folder), coverage: readCoverage(record) };
    const takenAtMs = statsAt(join(folder, COVERAGE))?.mtimeMs ?? 0;
    const seen = await observe({ folder, entries, coverage, takenAtMs }, this.folders.state, this.folders.environment);
    const own = withoutOthers(
      seen,
      listRecords(this.folders.store)
        .filter(({ id }) => id > record.id)
        .reverse(),
    );
    const parked = header.reverts ? readChanges(record) : { changes: [], parked: [] };
    const writer = new CopyWriter(folder);
    const changes = await writer.writing(async () => {
      const carried = new Map(parked.changes.map((change) => [change.path, change]));
      for (const change of own) {
        carried.set(change.path, { ...change, before: change.before && (await writer.carry(folder, change.before)) });
      }
      return [...carried.values()];
    });
    // With no process to watch, it may still be running, and whoever sees it end closes it again.
    const mayGoOn = isLate && header.running?.processes?.length === 0;
    const isEmpty = changes.length + parked.parked.length === 0;
    if (isEmpty && !header.obstacle && !header.isOpenEnded && !mayGoOn) return removeRecord(record);

    await writeChanges(record, { changes, parked: parked.parked });
    const copies = [...changes, ...parked.parked].flatMap(({ before }) => (before?.copy ? before : []));
    await writeHeader(record, {
      endedAtMs,
      running: undefined,
      doubt: doubtOf(header, isLate, endedAtMs),
      count: changes.length,
      within: folderAround(changes),
      bytes: BLOCK_BYTES * 3 + copies.reduce((sum, { size }) => sum + size, 0),
      positions: await positionsOf(changes, this.folders.environment),
    });
    const kept = new Set([HEADER, CHANGES, ...copies.map(({ copy }) => copy?.file)]);
    if (!mayGoOn) await removeFiles(folder, (name) => !kept.has(name));
  }
}

function doubtOf(
  { reverts, doubt, startedAtMs, isEdit }: Header,
  isLate: boolean,
  endedAtMs: number,
): string | undefined {
  if (reverts) return doubt;
  if (isLate) return 'its end was not seen';
  const ms = endedAtMs - startedAtMs;
  if (isEdit || ms < LONG_MS) return doubt;
  return `it ran for ${ms < 120_000 ? `${Math.round(ms / 1000)} s` : `${Math.round(ms / 60_000)} min`}`;
}

/** Leaves out each change that `others`, which were made meanwhile and come oldest first, wholly account for. */
function withoutOthers(changes: Change[], others: UndoRecord[]): Change[] {
  const explained = new Map<string, Entry | undefined>(changes.map(({ path, before }) => [path, before]));
  const touched = new Set<string>();
  for (const other of others.filter(({ header }) => header.count > 0)) {
    for (const { path, before, after } of changesOrNone(other)) {
      if (!explained.has(path) || !sameState(explained.get(path), before)) continue;
      explained.set(path, after);
      touched.add(path);
    }
  }
  return changes.filter(({ path, after }) => !touched.has(path) || !sameState(explained.get(path), after));
}

function changesOrNone(record: UndoRecord): Change[] {
  try {
    return readChanges(record).changes;
  } catch {
    return [];
  }
}

async function positionsOf(changes: Change[], environment: Environment): Promise<Header['positions']> {
  const positions: NonNullable<Header['positions']> = {};
  for (const gitFolder of gitFoldersIn(changes).slice(0, 8)) {
    const position = await positionOf(gitFolder, environment);
    if (position) positions[gitFolder] = position;
  }
  return positions;
}

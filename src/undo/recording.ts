import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE } from '../config/paths.js';
import type { Environment, LeftRunning } from '../core/shell.js';
import { stampOf } from '../system/liveness.js';
import { namesInFolder, statsAt } from '../system/names.js';
import { readCheckpoint, removeFiles, takeCheckpoint, type Wanted } from './checkpoint.js';
import { CopyWriter } from './copies.js';
import { type Change, type FileState, type FileStates, sameState } from './file-state.js';
import { gitFoldersIn, positionOf } from './git.js';
import { folderAround, observe } from './observe.js';
import type { CheckpointPlan, Coverage } from './plan.js';
import {
  CHANGES,
  COVERAGE,
  changesOrNone,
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
const WRITING = 'writing';

export interface StorePlaces {
  state: string;
  store: string;
  /** What git is run with. */
  environment: Environment;
}

/** A record from its checkpoint to its close. This process holds its lock meanwhile. */
export class Recording {
  readonly record: UndoRecord;
  /** What the close found. */
  changes: Change[] | undefined;
  private readonly folders: StorePlaces;
  private readonly release: () => void;
  private saved: { entries: FileStates; coverage: Coverage } | undefined;

  constructor(record: UndoRecord, folders: StorePlaces, release: () => void) {
    [this.record, this.folders, this.release] = [record, folders, release];
  }

  /** Resolves once the copies are on the disk. Until the coverage is written too, the command has not run. */
  async save(
    plan: Pick<CheckpointPlan, 'entries' | 'uncopied' | 'madeAtMs' | 'root' | 'coverage'> & Pick<Wanted, 'doomed'>,
    signal?: AbortSignal,
  ): Promise<FileStates> {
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
    const paths = this.record.header.running?.paths ?? [];
    await writeHeader(this.record, { running: { state: isBackground ? 'background' : 'left', paths, processes } });
  }

  /** Called before a revert writes over a file, and with no path after. A kill in between leaves it half written. */
  noteWriting(path = ''): void {
    writeFileSync(join(this.record.folder, WRITING), JSON.stringify(path), { mode: PRIVATE_FILE });
  }

  /**
   * Makes the difference the record. `mayGoOn` when nobody is sure that the command has ended. If this fails, as on a
   * full disk, the record stays open for a later try.
   */
  async close(mayGoOn = false): Promise<void> {
    try {
      await this.writeDifference(mayGoOn && !this.record.header.reverts);
    } finally {
      this.release();
    }
  }

  private async writeDifference(isProvisional: boolean): Promise<void> {
    const { record, folders } = this;
    const { folder, header } = record;
    const endedAtMs = (isProvisional && header.endedAtMs) || Date.now();
    const { entries, coverage } = this.saved ?? { entries: readCheckpoint(folder), coverage: readCoverage(record) };
    const takenAtMs = statsAt(join(folder, COVERAGE))?.mtimeMs ?? 0;
    const seen = await observe({ folder, entries, coverage, takenAtMs }, folders.state, folders.environment);
    const later = listRecords(folders.store).filter(({ id }) => id > record.id);
    const own = withoutOthers(seen, later.reverse());
    this.changes = own;
    const { changes: rejoined, parked } = header.reverts ? readChanges(record) : { changes: [], parked: [] };
    const compact = isProvisional ? own : await withOwnPack(own, folder).catch(() => own);
    const changes = [...new Map([...rejoined, ...compact].map((change) => [change.path, change])).values()];
    const isEmpty = changes.length + parked.length === 0;
    if (isEmpty && !header.obstacle && !header.isOpenEnded && !isProvisional) return removeRecord(record);

    const copies = [...changes, ...parked].flatMap(({ before }) => before?.copy?.file ?? []);
    const kept = new Set(isProvisional ? namesInFolder(folder) : [HEADER, CHANGES, ...copies]);
    await writeChanges(record, { changes, parked });
    await writeHeader(record, {
      endedAtMs,
      running: undefined,
      isProvisional: isProvisional || undefined,
      torn:
        (statsAt(join(folder, WRITING))?.size && JSON.parse(readFileSync(join(folder, WRITING), 'utf8'))) || undefined,
      doubt: isProvisional ? 'its end was not seen' : doubtOf(header, endedAtMs),
      count: changes.length,
      within: folderAround(changes),
      bytes: [...kept].reduce((sum, name) => sum + Math.max(BLOCK_BYTES, statsAt(join(folder, name))?.size ?? 0), 0),
      positions: await positionsOf(changes, folders.environment),
    });
    if (!isProvisional) await removeFiles(folder, (name) => !kept.has(name));
  }
}

/** Copies what the changes need out of the checkpoint's packs, so that those can go. With no room they are kept. */
function withOwnPack(changes: Change[], folder: string): Promise<Change[]> {
  const writer = new CopyWriter(folder);
  return writer.writing(() => writer.carry(folder, changes));
}

function doubtOf({ reverts, doubt, startedAtMs, isEdit }: Header, endedAtMs: number): string | undefined {
  if (reverts) return doubt;
  const ms = endedAtMs - startedAtMs;
  if (isEdit || ms < LONG_MS) return doubt;
  return `it ran for ${ms < 120_000 ? `${Math.round(ms / 1000)} s` : `${Math.round(ms / 60_000)} min`}`;
}

/** Leaves out each change that `others`, which were made meanwhile and come oldest first, wholly account for. */
function withoutOthers(changes: Change[], others: UndoRecord[]): Change[] {
  const explained = new Map<string, FileState | undefined>(changes.map(({ path, before }) => [path, before]));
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

async function positionsOf(changes: Change[], environment: Environment): Promise<Header['positions']> {
  const positions: NonNullable<Header['positions']> = {};
  for (const gitFolder of gitFoldersIn(changes).slice(0, 8)) {
    const position = await positionOf(gitFolder, environment);
    if (position) positions[gitFolder] = position;
  }
  return positions;
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Reach } from '../command/effects/reach.js';
import { homeFolder, stateFolder } from '../config/paths.js';
import type { Settings } from '../config/settings-schema.js';
import { Failure, messageOf } from '../core/failure.js';
import { MEGABYTE } from '../core/quantities.js';
import type { Environment } from '../core/shell.js';
import { isAlive } from '../system/liveness.js';
import { tryLock, withLock } from '../system/lock.js';
import { isWithin, resolveLinks } from '../system/paths.js';
import { holdsHome, projectRoot } from '../system/project.js';
import { cacheNameOf, takeCheckpoint } from './checkpoint.js';
import type { Caps } from './inventory.js';
import { hasVersion1, migrate } from './migrate.js';
import { type CheckpointPlan, planCheckpoint } from './plan.js';
import { dropCache, prune, purge } from './prune.js';
import { Recording, type StorePlaces } from './recording.js';
import {
  COVERAGE,
  type Header,
  listRecords,
  newRecordId,
  readCoverage,
  readRecord,
  removeRecord,
  type UndoRecord,
  VERSION,
  writeHeader,
} from './records.js';
import { removeDrafts } from './restore.js';

export type NewHeader = Omit<Header, 'version' | 'startedAtMs' | 'count' | 'bytes' | 'running'>;

export interface WaitOptions {
  /** Which running changes it goes ahead beside. It waits for the others. */
  passes?(running: UndoRecord): boolean;
  patienceMs?: number;
  signal?: AbortSignal;
  onWait?(running: UndoRecord): void;
}

const MAX_ENTRIES = 60_000;
const SCAN_MS = 1500;
const POLL_MS = 100;

/** The records that this process is closing in the background. */
const closing = new Set<Promise<unknown>>();

/** The records of what commands and edits changed. Any number of processes may share them. */
export class UndoStore {
  readonly folders: StorePlaces;
  readonly home: string;
  private readonly settings: Settings['undo'];
  private readonly caps: Caps;

  constructor(environment: Environment, settings: Settings['undo'], caps: Partial<Caps> = {}) {
    const state = resolveLinks(stateFolder(environment));
    this.folders = { state, store: join(state, 'undo'), environment };
    this.home = resolveLinks(homeFolder(environment), process.cwd());
    this.settings = settings;
    this.caps = { bytes: settings.max_copy_mb * MEGABYTE, entries: MAX_ENTRIES, scanMs: SCAN_MS, ...caps };
  }

  projectOf(cwd: string): string {
    return projectRoot(cwd, this.home) ?? resolveLinks(cwd);
  }

  plan(reach: Reach, signal?: AbortSignal): Promise<CheckpointPlan> {
    return planCheckpoint(reach, { home: this.home, stateFolder: this.folders.state, caps: this.caps, signal });
  }

  /** Takes a project's checkpoint ahead of the approval, which then has only to top it up. Never rejects. */
  async warmUp(plan: CheckpointPlan, signal: AbortSignal): Promise<void> {
    await takeCheckpoint(this.folders.store, plan, signal).catch(() => {});
    if (plan.root) await this.prune().catch(() => {});
  }

  /** Frees what the project's cached checkpoint keeps on the disk. */
  forgetProject(project: string): Promise<void> {
    return withLock(this.folders.store, cacheNameOf(project), () =>
      dropCache(this.folders.store, cacheNameOf(project)),
    );
  }

  /** Newest first. Those that are still open are running. */
  async records(): Promise<UndoRecord[]> {
    const { store } = this.folders;
    await Promise.all(closing);
    if (hasVersion1(store)) await withLock(store, 'migration', () => migrate(this.folders, this.home));
    const records: UndoRecord[] = [];
    for (const listed of listRecords(store)) {
      const record = listed.header.running ? await this.closeIfAbandoned(listed) : listed;
      if (record) records.push(record);
    }
    return records;
  }

  /** What keeps a change of these paths, made in that project, from starting. A job in the background does not. */
  async blockerOf(project: string, paths: string[]): Promise<UndoRecord | undefined> {
    return this.beside(await this.records(), this.claimOf(project, paths)).find(
      ({ header }) => header.running?.state !== 'background',
    );
  }

  /** Opens a record, once no other change runs in the project. `lastEndMs` is when the last change anywhere ended. */
  async begin(
    draft: NewHeader,
    paths: string[],
    turn: WaitOptions = {},
  ): Promise<{ recording: Recording; lastEndMs: number }> {
    const { passes, patienceMs = Number.POSITIVE_INFINITY, signal, onWait } = turn;
    const { store } = this.folders;
    const claim = this.claimOf(draft.project, paths);
    const attempt = async (): Promise<{ recording: Recording; lastEndMs: number } | UndoRecord> => {
      const records = await this.records();
      const running = this.beside(records, claim);
      const blocker = running.find((record) => record.header.running?.state !== 'background' && !passes?.(record));
      if (blocker) return blocker;
      const id = newRecordId(records[0]);
      const doubt =
        draft.doubt ??
        (running[0] && !draft.isEdit && !draft.reverts ? `${running[0].header.name} ran beside it` : undefined);
      const header: Header = {
        ...draft,
        doubt,
        version: VERSION,
        startedAtMs: Date.now(),
        count: 0,
        bytes: 0,
        running: { state: 'awaited', paths: claim },
      };
      const recording = new Recording(
        { id, folder: join(store, id), header },
        this.folders,
        tryLock(store, id) ?? ((): void => {}),
      );
      await writeHeader(recording.record).catch(async (error: unknown) => {
        await recording.discard();
        throw error;
      });
      return { recording, lastEndMs: Math.max(0, ...records.map(({ header }) => header.endedAtMs ?? 0)) };
    };
    for (let [deadline, told] = [performance.now() + patienceMs, '']; ; await pause(POLL_MS, undefined, { signal })) {
      const outcome = await withLock(store, 'records', attempt, { signal });
      if ('recording' in outcome) return outcome;
      if (performance.now() > deadline) {
        throw new Failure(
          'failed',
          `${outcome.header.name} still runs in ${outcome.header.project}. Let it end, or stop it.`,
        );
      }
      if (told !== outcome.id) onWait?.(outcome);
      told = outcome.id;
    }
  }

  /** Never rejects. On a full disk the record stays open, and is closed when there is room. */
  async close(recording: Recording, mayGoOn?: boolean): Promise<void> {
    const closed = recording.close(mayGoOn).catch(() => {});
    closing.add(closed);
    await closed;
    closing.delete(closed);
    await this.prune().catch(() => {});
  }

  /** Closes the record of a command that an earlier process left to the shell. */
  async closeLeft(callId: string, isSuspended: boolean): Promise<void> {
    const record = listRecords(this.folders.store).find(({ header }) => header.callId === callId);
    if (record) await this.closeAgain(record.id, isSuspended || record.header.mayOutlive === true);
    await this.prune();
  }

  /** As `records`, with each provisional one brought up to date. */
  async currentRecords(): Promise<UndoRecord[]> {
    const records = await this.records();
    const provisional = records.filter(({ header }) => header.isProvisional);
    for (const { id } of provisional) await this.closeAgain(id, true).catch(() => {});
    return provisional.length > 0 ? this.records() : records;
  }

  /** No undo calls it, so what is still on the disk can be put back. */
  prune(): Promise<void> {
    return withLock(this.folders.store, 'records', () => prune(this.folders.store, this.settings));
  }

  purge(): Promise<void> {
    return withLock(this.folders.store, 'records', async () => purge(this.folders.store, await this.records()));
  }

  private closeAgain(id: string, mayGoOn: boolean): Promise<void> {
    const { store } = this.folders;
    return withLock(store, id, async () => {
      const record = readRecord(store, id);
      if (record && existsSync(join(record.folder, COVERAGE)))
        await new Recording(record, this.folders, () => {}).close(mayGoOn);
    });
  }

  private claimOf(project: string, paths: string[]): string[] {
    return holdsHome(project, this.home) ? paths : [project, ...paths.filter((path) => !isWithin(path, project))];
  }

  private beside(records: UndoRecord[], claim: string[]): UndoRecord[] {
    const overlaps = (held: string): boolean => claim.some((path) => isWithin(path, held) || isWithin(held, path));
    return records.filter(({ header }) => header.running?.paths.some(overlaps));
  }

  /** A record is abandoned when the panemate that opened it has gone, and so have the command's processes. */
  private async closeIfAbandoned(listed: UndoRecord): Promise<UndoRecord | undefined> {
    const { store } = this.folders;
    const release = listed.header.running?.processes?.some(isAlive) ? undefined : tryLock(store, listed.id);
    if (!release) return listed;
    const record = readRecord(store, listed.id);
    try {
      if (!record?.header.running) return record;
      if (!existsSync(join(record.folder, COVERAGE))) await removeRecord(record);
      else {
        if (record.header.reverts) removeDrafts(readCoverage(record).singles);
        await new Recording(record, this.folders, () => {}).close(true);
      }
      return readRecord(store, listed.id);
    } catch (error) {
      const obstacle = `what it changed could not be looked at (${messageOf(error)})`;
      return { ...listed, flaw: 'unclosed', header: { ...listed.header, running: undefined, obstacle } };
    } finally {
      release();
    }
  }
}

import { existsSync, realpathSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isWithin, MEGABYTE, type UndoScope } from '../../command/effects/scope.js';
import { shownPath } from '../../command/effects/wording.js';
import { PRIVATE_FOLDER } from '../../config/paths.js';
import type { Settings } from '../../config/settings-schema.js';
import { codeOf, Failure, messageOf } from '../../core/failure.js';
import { bytesOfCopies, captureAfter, captureBefore, dropNeedlessCopies } from './capture.js';
import { summarise, unifiedDiff } from './describe.js';
import { type Header, type LevelRecord, readHeader, readRecord, VERSION, writeLevel } from './format.js';
import { restoreGitState } from './git-state.js';
import { lookAtPresent, type Present } from './later-changes.js';
import { isPartial, type Level, listLevels, newLevel, removeLevel, setClaim } from './levels.js';
import { restorePaths } from './restore.js';

export interface Snapshot {
  /** For `sealLeft`. */
  id: string;
  /** Call when the command has ended, however it ended. False when it changed nothing, which leaves no level. */
  seal(): Promise<boolean>;
  /** Call instead when the command never started. */
  discard(): Promise<void>;
}

/** The newest change. Its texts hold raw file names and contents. */
export interface Undoable {
  label: string;
  /** What an undo will do: `restores 3 files, removes out.txt`. */
  summary: string;
  /** What changed after the command and would be overwritten. Ask before `restore` unless it is empty. */
  laterChanges: string[];
  diff(): Promise<string>;
  /** `kept` names the folders that stay because they hold files made after the command. */
  restore(): Promise<{ kept: string[] }>;
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** Copies of what commands and edits changed, newest on top. Any number of processes may share the folder. */
export class UndoStore {
  private readonly root: string;
  private readonly settings: Settings['undo'];

  constructor(stateFolder: string, settings: Settings['undo']) {
    this.root = join(stateFolder, 'undo');
    this.settings = settings;
  }

  /** Copies the scope. Throws a `Failure`, and leaves nothing behind, when it cannot. */
  async save(scope: UndoScope, label: string): Promise<Snapshot> {
    let level: Level | undefined;
    try {
      await mkdir(this.root, { recursive: true, mode: PRIVATE_FOLDER });
      const root = realpathSync(this.root);
      if (scope.targets.some(({ path, deep }) => isWithin(path, root) || (deep && isWithin(root, path)))) {
        throw new Error('the copies are kept in a folder that it would change');
      }
      await this.prune();
      level = newLevel(this.root, (await listLevels(this.root))[0]);
      const { record, indexBytes } = await captureBefore(level.folder, scope, this.settings.max_copy_mb * MEGABYTE);
      const headerOf = headerWith(label, indexBytes);
      await writeLevel(level.folder, headerOf(record), record);
      const running = await setClaim(level, 'running');
      if (!running) throw new Error('the copy was removed as it was made');
      return { id: level.id, seal: () => this.seal(running, record, headerOf), discard: () => removeLevel(running) };
    } catch (cause) {
      if (level) await removeLevel(level);
      const isFull = ['ENOSPC', 'EDQUOT'].includes(codeOf(cause) ?? '');
      const [why, cure] = isFull
        ? [`the disk of ${this.root} is full`, 'Free some space']
        : [messageOf(cause).replace(/, copyfile '(.*)' -> .*/s, ', copying $1'), 'Fix that'];
      throw new Failure('failed', `No undo copy could be made: ${why}. ${cure}, or run without undo.`, { cause });
    }
  }

  /** Seals a copy that an earlier process made for a command which it left to the shell. */
  async sealLeft(id: string): Promise<void> {
    const left = (await listLevels(this.root)).find((level) => level.id === id && level.claim === 'running');
    const level = left && (await setClaim(left, 'running'));
    if (!level) return;
    const [{ label, bytes }, record] = await Promise.all([readHeader(level.folder), readRecord(level.folder)]);
    await this.seal(level, record, headerWith(label, bytes - bytesOfCopies(record.paths)));
  }

  async latest(): Promise<Undoable | undefined> {
    await this.prune();
    for (const level of await listLevels(this.root)) {
      if (isPartial(level)) continue;
      if (level.claim === 'undoing' && level.isHeld) throw takenByAnother();
      try {
        const undoable = await this.open(level);
        if (undoable) return undoable;
      } catch (cause) {
        if (!existsSync(level.folder)) return this.latest();
        if (cause instanceof Failure) throw cause;
        const message = `The last change cannot be looked at: ${messageOf(cause)}. Fix that, or move ${level.folder} away to reach older ones.`;
        throw new Failure('failed', message, { cause });
      }
    }
    return undefined;
  }

  /** Removes what is too old or too much, and what a killed process left half made. `save` and `latest` call it. */
  async prune(): Promise<void> {
    let total = 0;
    for (const level of await listLevels(this.root)) {
      const isNewest = total === 0;
      if (!isPartial(level)) total += (await readHeader(level.folder).catch(() => undefined))?.bytes ?? 0;
      const isExpired = Date.now() - level.createdMs > this.settings.max_age_days * DAY_MS;
      const isSurplus = !isNewest && total > this.settings.max_total_mb * MEGABYTE;
      if (isExpired || (!level.isHeld && (isSurplus || isPartial(level)))) await removeLevel(level);
    }
  }

  private async seal(level: Level, saved: LevelRecord, headerOf: (record: LevelRecord) => Header): Promise<boolean> {
    try {
      const sealed = await captureAfter(level.folder, saved);
      if (!sealed) {
        await removeLevel(level);
        return false;
      }
      await writeLevel(level.folder, headerOf(sealed), sealed);
      await dropNeedlessCopies(level.folder, saved, sealed);
    } catch {
      // The command may have filled the disk. The level stays unsealed, so its undo asks about every difference.
    }
    const released = await setClaim(level, undefined).catch(() => level);
    await this.prune();
    return released !== undefined;
  }

  private async open(level: Level): Promise<Undoable | undefined> {
    const { label } = await readHeader(level.folder);
    const stored = await readRecord(level.folder);
    const record = stored.sealed ? stored : await captureAfter(level.folder, stored);
    if (!record) {
      if (!level.isHeld) await removeLevel(level);
      return undefined;
    }
    const present = await lookAtPresent(level.folder, record);
    return {
      label,
      summary: summarise(record),
      laterChanges: stored.sealed ? [...present.laterChanges.keys()].sort() : everythingAtStake(record),
      diff: () => unifiedDiff(level.folder, record),
      restore: () => restoreLevel(level, record, present),
    };
  }
}

function headerWith(label: string, indexBytes: number): (record: LevelRecord) => Header {
  return ({ paths }) => ({ version: VERSION, label, bytes: bytesOfCopies(paths) + indexBytes });
}

/** Where the command's end was never seen, its own changes cannot be told from later ones. */
function everythingAtStake({ scope, paths, git }: LevelRecord): string[] {
  const files = paths.filter(({ after }) => after && after.kind !== 'folder');
  return [...files.map(({ path }) => shownPath(path, scope.cwd)), ...(git ? ['git: HEAD, branches or the index'] : [])];
}

async function restoreLevel(offered: Level, record: LevelRecord, shown: Present): Promise<{ kept: string[] }> {
  const level = await setClaim(offered, 'undoing');
  if (!level) throw takenByAnother();
  const { scope, paths, git } = record;
  let kept: string[] = [];
  try {
    const { entries, laterChanges } = await lookAtPresent(level.folder, record);
    for (const [name, state] of laterChanges) {
      if (shown.laterChanges.get(name) !== state) throw new Error(`${name} changed just now`);
    }
    const restoreFiles = async (): Promise<void> => {
      kept = await restorePaths(level.folder, paths, entries);
    };
    if (!git?.after || !scope.repository) await restoreFiles();
    else await restoreGitState(scope.repository, level.folder, { before: git.before, after: git.after }, restoreFiles);
  } catch (cause) {
    await setClaim(level, undefined);
    throw new Failure('failed', `The undo stopped: ${messageOf(cause)}. The copy is kept, so you can undo again.`, {
      cause,
    });
  }
  await removeLevel(level);
  return { kept: kept.map((path) => shownPath(path, scope.cwd)) };
}

function takenByAnother(): Failure {
  return new Failure('failed', 'Another panemate has just taken this change in hand. Try again to see what is left.');
}

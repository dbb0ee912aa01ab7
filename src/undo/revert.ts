import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import { Access } from './access.js';
import { type Assessment, assess, type Step } from './assess.js';
import { CopyWriter } from './copies.js';
import type { Change } from './file-state.js';
import { gitFoldersIn } from './git.js';
import type { Recording } from './recording.js';
import { readRecord, removeRecord, type UndoRecord, writeChanges, writeHeader } from './records.js';
import { type Restored, restore } from './restore.js';
import type { UndoStore } from './store.js';

export interface Terms {
  /** Records of one batch are redone together. */
  batch: string;
  earlierTry?: UndoRecord;
  /** Whether the user has left the path out. */
  isLeftOut?(path: string): boolean;
}

export interface Reverted extends Restored {
  steps: Step[];
  passed: Assessment['passed'];
}

/** The record was at fault, or its files were: another may still be reverted. */
export class RevertFailure extends Failure {}

const PATIENCE_MS = 3000;

/**
 * Takes back what the record did, as `shown` told the user. That is a change like any other, with a checkpoint and a
 * record of its own, which takes the place of the old one: reverting it is the redo.
 */
export async function revert(store: UndoStore, shown: Assessment, terms: Terms): Promise<Reverted> {
  const { record } = shown;
  const { kind, name, isEdit, cwd, project, conversation, task, callId, doubt } = record.header;
  const inverse = { kind: kind === 'undo' ? 'change' : 'undo', reverts: record.id, batch: terms.batch } as const;
  const draft = { ...inverse, name, isEdit, cwd, project, conversation, task, callId, doubt };
  const passes = ({ header }: UndoRecord): boolean => header.running?.state !== 'awaited';
  const paths = shown.steps.map(({ path }) => path);
  const { recording } = await store.begin(draft, paths, { passes, patienceMs: PATIENCE_MS }).catch((error: unknown) => {
    throw nothingChanged(error, store);
  });
  const access = new Access();
  let prepared: Pick<Assessment, 'steps' | 'passed'>;
  try {
    prepared = await saveThePresent(store, recording, shown, terms, access);
  } catch (error) {
    access.close();
    await recording.discard();
    if (error instanceof RevertFailure) await writeHeader(record, { failure: error.message }).catch(() => {});
    throw nothingChanged(error, store);
  }
  try {
    const restored = await restore(prepared.steps, record.folder, access, (path) =>
      recording.noteWriting(path),
    ).finally(() => access.close());
    await removeRecord(record);
    return { ...prepared, ...restored };
  } catch (cause) {
    const failure = messageOf(cause);
    await writeHeader(record, { failure }).catch(() => {});
    throw new RevertFailure('failed', failure, { cause });
  } finally {
    await recording.close().catch(() => {});
  }
}

async function saveThePresent(
  store: UndoStore,
  recording: Recording,
  shown: Assessment,
  { earlierTry, isLeftOut }: Terms,
  access: Access,
): Promise<Pick<Assessment, 'steps' | 'passed'>> {
  const { record } = shown;
  if (!readRecord(store.folders.store, record.id)?.header.count) {
    throw new Failure('failed', 'Another panemate has just dealt with that change. Try again to see what is left.');
  }
  const madeAtMs = Date.now();
  const {
    steps: all,
    later,
    passed,
    parked,
  } = await assess(record, { earlierTry, access, environment: store.folders.environment });
  const steps = all.filter(({ path }) => !isLeftOut?.(path));
  const told = new Set(shown.later);
  const untold = later.find((path) => !told.has(path) && !isLeftOut?.(path));
  if (untold) throw new Failure('failed', `Nothing was changed, since ${untold} changed just now. Try again.`);
  const lock = gitFoldersIn(steps)
    .map((folder) => join(folder, 'index.lock'))
    .find((path) => existsSync(path));
  if (lock)
    throw new Failure(
      'failed',
      `Nothing was changed, since git is at work: ${lock} is there. Let it end, and try again.`,
    );

  const writer = new CopyWriter(recording.record.folder);
  const carry = (changes: Change[]): Promise<Change[]> => writer.carry(record.folder, changes);
  const left = [...all.filter(({ path }) => isLeftOut?.(path)), ...passed.map(({ change }) => change)];
  await writeChanges(
    recording.record,
    await writer.writing(async () => ({ changes: await carry(parked), parked: await carry(left) })),
  );

  const entries = new Map(steps.flatMap(({ path, now }) => (now ? [[path, now] as const] : [])));
  const uncopied = new Set(steps.flatMap(({ path, keptContents }) => (keptContents ? path : [])));
  const doomed = new Set(steps.flatMap(({ path, before }) => (before ? [] : path)));
  const coverage = { trees: [], singles: steps.map(({ path }) => path), siblingsOf: [] };
  for (const [path, { kind, copy }] of await recording.save({ entries, uncopied, doomed, madeAtMs, coverage })) {
    if (kind === 'file' && !copy && !uncopied.has(path))
      throw new RevertFailure('failed', `${path} cannot be read, so no copy of it can be kept`);
  }
  return { steps, passed };
}

function nothingChanged(cause: unknown, store: UndoStore): unknown {
  return cause instanceof Failure
    ? cause
    : new Failure('failed', `Nothing was changed, since no copy could be made first: ${whyNoCopy(cause, store)}.`, {
        cause,
      });
}

/** Why the copy failed and what to do, with no final full stop. */
export function whyNoCopy(cause: unknown, { folders }: UndoStore): string {
  if (codeOf(cause) === 'ENOSPC' || codeOf(cause) === 'EDQUOT') {
    return `the disk of ${folders.store} is full. Free some space`;
  }
  return `${messageOf(cause).replace(/, copyfile '(.*)' -> .*/s, ', copying $1')}. Fix that`;
}

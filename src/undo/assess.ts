import { dirname } from 'node:path';
import type { Environment } from '../core/shell.js';
import { selfAndAncestors } from '../system/paths.js';
import type { Access } from './access.js';
import { isSound } from './copies.js';
import {
  byPath,
  type Change,
  described,
  digestOfFile,
  type FileState,
  isRelinked,
  sameAccess,
  sameContents,
  sameState,
  sameTime,
  stateOf,
} from './file-state.js';
import { gitFolderOf, isGitIndex, isGitObjectStore, stagedIn } from './git.js';
import { gitSince } from './git-since.js';
import { pacer } from './pace.js';
import { readChanges, type UndoRecord } from './records.js';
import { PathLooker, walk } from './walk.js';

/** One path to put back. */
export interface Step extends Change {
  now?: FileState;
}

/** What reverting a record would do, as the files are now. */
export interface Assessment {
  record: UndoRecord;
  steps: Step[];
  /** The steps that would overwrite or delete something made since. */
  later: string[];
  /** What cannot be put back, and what stays since it may be the only copy of something. */
  passed: { change: Change; why: string }[];
  /** What the record's own revert left alone. */
  parked: Change[];
  /** What has happened since in a repository that it changed. */
  gitEvents: string[];
}

export interface AssessOptions {
  environment: Environment;
  /** The states that reverts which come first will leave. It takes on this one's too. */
  expected?: Map<string, FileState | undefined>;
  /** The record of an earlier try, which was cut short. */
  earlierTry?: UndoRecord;
  /** Lets it look into what its owner has closed. The caller closes it. */
  access: Access;
}

/** Throws when the record's list of changes is damaged. */
export async function assess(record: UndoRecord, circumstances: AssessOptions): Promise<Assessment> {
  const { expected, earlierTry, environment } = circumstances;
  const { changes: recorded, parked } = readChanges(record);
  const changes = [...recorded, ...(await objectsOfNewRepositories(recorded))].sort(byPath);
  const isFirst = !expected?.size;
  const [looker, pause] = [new PathLooker(), pacer()];
  const changed = new Set(changes.map(({ path }) => path));
  const looked: Step[] = [];
  for (const change of changes) {
    await pause();
    const now = expected?.has(change.path) ? expected.get(change.path) : await present(change, looker, circumstances);
    looked.push({ ...change, now });
  }
  const positions = isFirst ? { ...record.header.positions, ...earlierTry?.header.positions } : undefined;
  const { events, spoilt } = await gitSince(looked, record, positions, environment);

  const all: Step[] = [];
  const passed: Assessment['passed'] = [];
  const isPlanned = (path: string): boolean => changed.has(path) || expected?.has(path) === true;
  for (const step of looked) {
    await pause();
    const gitFault = spoilt.get(gitFolderOf(step.path) ?? '');
    if (!gitFault && isDone(step)) continue;
    const why = gitFault ?? (await whyLost(step, record.folder)) ?? whyBlocked(step, looker, isPlanned);
    if (why) passed.push({ change: step, why });
    else all.push(step);
  }

  const lost = passed.flatMap(({ change: { path, before, after } }) =>
    before && before.kind !== 'special' && !after && !gitFolderOf(path) ? before : [],
  );
  const lostInodes = new Set(lost.map(({ inode }) => inode));
  const steps = all.filter((step) => {
    const { now, ...change } = step;
    const mayHoldLost = now && !step.keptContents && ((lost.length > 0 && !step.before) || lostInodes.has(now.inode));
    const isMovedIn = step.wasMovedIn && !step.before && now?.inode === step.after?.inode;
    if (isMovedIn) passed.push({ change, why: 'was moved in from outside the checkpoint' });
    else if (mayHoldLost) passed.push({ change, why: 'may hold what cannot come back' });
    return !mayHoldLost && !isMovedIn;
  });
  const later = steps.filter(
    (step) => (step.wasMovedIn || isChangedSince(step)) && step.path !== earlierTry?.header.torn,
  );
  for (const { path, before, now, keptContents } of steps) {
    expected?.set(path, keptContents && now && before ? { ...now, mode: before.mode } : before);
  }
  return { record, steps, later: later.map(({ path }) => path), passed, parked, gitEvents: events };
}

async function present(
  { path, before, after, keptContents }: Change,
  looker: PathLooker,
  { access, environment }: AssessOptions,
): Promise<FileState | undefined> {
  const stats = looker.statsAt(path);
  if (!stats) return undefined;
  const now = described(path, { ...stateOf(stats), twin: stats.ino === after?.inode ? after.twin : undefined });
  access.open(path);
  if (now.kind !== 'file') return now;
  const isComparable = [before, after].some((entry) => entry?.digest && entry.size === now.size);
  if (isComparable || keptContents) now.digest = await digestOfFile(path, now.size);
  if ((before?.staged || after?.staged) && isGitIndex(path)) now.staged = await stagedIn(path, environment);
  return now;
}

/** It may be back already, by hand or from an undo that was cut short. */
function isDone({ before, after, now, keptContents }: Step): boolean {
  if (keptContents && before && after) {
    if (now?.kind !== before.kind) return true;
    return sameAccess(now, before) && (sameTime(before, after) || !sameTime(now, after));
  }
  const isStillRelinked = before && after && now?.inode === after.inode && isRelinked(before, after);
  return sameState(now, before) && !isStillRelinked;
}

async function whyLost({ before, now, keptContents }: Step, folder: string): Promise<string | undefined> {
  if (!before || keptContents) return undefined;
  if (before.kind === 'special') return 'was not a regular file';
  if (before.kind !== 'file') return before.isUnlisted && now?.kind !== 'folder' ? 'was not copied' : undefined;
  if (!before.copy) return 'was not copied';
  return (await isSound(folder, before)) ? undefined : 'has a damaged copy';
}

/** Nothing is written through a link that has since taken the place of a folder. */
function whyBlocked(
  { path, before, now }: Step,
  looker: PathLooker,
  isPlanned: (path: string) => boolean,
): string | undefined {
  if (!before || now) return undefined;
  for (const above of selfAndAncestors(dirname(path))) {
    const stats = looker.statsAt(above);
    if (stats) return stats.isDirectory() || isPlanned(above) ? undefined : 'belongs in what is no longer a folder';
  }
  return undefined;
}

function isChangedSince({ before, after, now, keptContents }: Step): boolean {
  if (!now || now.kind === 'folder') return false;
  if (keptContents) return before?.mode !== after?.mode && now.mode !== after?.mode && now.mode !== before?.mode;
  return ![before, after].some((entry) => entry?.mode === now.mode && sameContents(entry, now));
}

/** The objects that git writes are in no record, but a repository that is unmade must not leave them behind. */
async function objectsOfNewRepositories(changes: Change[]): Promise<Change[]> {
  const stores = changes.filter(({ path, before }) => !before && isGitObjectStore(path));
  const known = new Set(stores.length > 0 ? changes.map(({ path }) => path) : []);
  const trees = await Promise.all(stores.map(({ path }) => walk(path, { skips: () => false, pause: pacer() })));
  return trees.flatMap((tree) =>
    [...(tree?.entries ?? [])].flatMap(([path, after]) => (known.has(path) ? [] : { path, after })),
  );
}

import { rmSync, type Stats, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PRIVATE_FILE } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { statsAt } from '../system/names.js';
import { Access } from './access.js';
import { readCopy } from './copies.js';
import {
  byPath,
  type Change,
  described,
  digestOfFile,
  type FileState,
  type FileStates,
  isRelinked,
  isUntouched,
  sameAccess,
  sameContents,
  sameTime,
  stateOf,
} from './file-state.js';
import { isGitIndex, objectStoreOf, stagedIn } from './git.js';
import { pacer } from './pace.js';
import type { Coverage } from './plan.js';
import { PathLooker, siblingsOf, walk } from './walk.js';

export interface Checkpoint {
  /** Where its copies are. */
  folder: string;
  entries: FileStates;
  coverage: Coverage;
  /** By the clock of the file system. */
  takenAtMs: number;
}

/** What is new or may have changed, and what is no longer there. */
interface Touched {
  now: FileStates;
  gone: Set<string>;
}

/** Past this, a folder that the command made is not looked into, and so is never removed. */
const MAX_ENTRIES = 250_000;
/** Past this much, new contents are known by their size and time alone. */
const HASHED = { bytes: 100e6, files: 5000 };

/** What differs now from the checkpoint, in the order of the paths. */
export async function observe(
  checkpoint: Checkpoint,
  stateFolder: string,
  environment: Environment,
): Promise<Change[]> {
  const access = new Access();
  try {
    return await difference(checkpoint, await lookAgain(checkpoint, stateFolder, access), environment);
  } finally {
    access.close();
  }
}

async function difference(checkpoint: Checkpoint, { now, gone }: Touched, environment: Environment): Promise<Change[]> {
  const saved = checkpoint.entries;
  const [changes, pause, spent] = [[] as Change[], pacer(), { bytes: 0, files: 0 }];
  for (const [path, seen] of now) {
    const before = saved.get(path);
    // Objects are never overwritten, and a later commit may come to share one.
    if (saved.has(objectStoreOf(path) ?? '') && (!before || (before.size === seen.size && before.mode === seen.mode)))
      continue;
    await pause();
    const after = described(path, seen);
    const mayBeSame = before?.digest !== undefined && before.size === after.size;
    if (
      after.kind === 'file' &&
      (mayBeSame || (spent.files < HASHED.files && spent.bytes + after.size <= HASHED.bytes))
    ) {
      after.digest = await digestOfFile(path, after.size);
      spent.files++;
      spent.bytes += after.size;
    }
    const change = isGitIndex(path)
      ? await changeOfIndex(path, before, after, checkpoint.folder, environment)
      : changeAt(path, before, after);
    if (change) changes.push(change);
  }
  for (const path of gone) changes.push({ path, before: saved.get(path) });
  markMovedIn(changes, checkpoint);
  return withTwins(changes, saved, { now, gone }).sort(byPath);
}

/** Only a folder that was touched can hold a new name, so only those are listed again. */
async function lookAgain(
  { entries: saved, coverage }: Checkpoint,
  stateFolder: string,
  access: Access,
): Promise<Touched> {
  const { now, gone }: Touched = { now: new Map(), gone: new Set() };
  const isAsItWas = (path: string, stats: Stats): boolean => {
    const before = saved.get(path);
    if (before && isUntouched(before, stats)) return true;
    if (before && !now.has(path)) now.set(path, stateOf(stats));
    if (before && stats.isDirectory()) access.open(path);
    return false;
  };
  const [looker, pause] = [new PathLooker(isAsItWas), pacer()];
  let count = 0;
  for (const path of saved.keys()) {
    if (++count % 64 === 0) await pause();
    const stats = looker.statsAt(path);
    if (stats) isAsItWas(path, stats);
    else gone.add(path);
  }

  const singles = new Set(coverage.singles);
  const touched = [...now].flatMap(([path, { kind }]) =>
    kind === 'folder' && !singles.has(path) && !saved.get(path)?.isUnlisted ? path : [],
  );
  const passesBy = (_: string, found: number): boolean => now.size + found > MAX_ENTRIES;
  for (const start of [...touched, ...coverage.trees.filter((path) => !saved.has(path) && looker.statsAt(path))]) {
    const skips = (path: string): boolean =>
      path !== start && (path === stateFolder || saved.has(path) || now.has(path));
    const tree = await walk(start, { skips, passesBy, pause, open: (path) => access.open(path) });
    for (const [path, entry] of tree?.entries ?? []) if (!now.has(path)) now.set(path, entry);
  }
  for (const path of [...coverage.singles.toSorted(), ...siblingsOf(coverage.siblingsOf)]) {
    const stats = saved.has(path) || now.has(path) ? undefined : looker.statsAt(path);
    if (stats) now.set(path, stateOf(stats));
    if (stats?.isDirectory()) access.open(path);
  }
  return { now, gone };
}

function changeAt(path: string, before: FileState | undefined, after: FileState): Change | undefined {
  if (!before || !sameContents(before, after) || isRelinked(before, after)) return { path, before, after };
  // A folder's time moves with its ctime whenever a name comes or goes in it. Only a time that was set counts.
  const isRetimed = !sameTime(before, after) && (after.kind === 'file' || after.mtimeMs !== after.ctimeMs);
  if (sameAccess(before, after) && !isRetimed) return undefined;
  return { path, before: { ...before, copy: undefined }, after, keptContents: true };
}

async function changeOfIndex(
  path: string,
  before: FileState | undefined,
  after: FileState,
  folder: string,
  environment: Environment,
): Promise<Change | undefined> {
  if (!before?.copy) return { path, before, after: { ...after, staged: await stagedIn(path, environment) } };
  if (before.digest === after.digest) return sameAccess(before, after) ? undefined : changeAt(path, before, after);
  const file = join(folder, 'index');
  writeFileSync(file, readCopy(folder, before), { mode: PRIVATE_FILE });
  const [was, is] = await Promise.all([stagedIn(path, environment, file), stagedIn(path, environment)]);
  rmSync(file);
  return was && was === is ? undefined : { path, before: { ...before, staged: was }, after: { ...after, staged: is } };
}

/** A file that is older than the command, and was nowhere in the checkpoint, may have no other copy. */
function markMovedIn(changes: Change[], { entries, takenAtMs }: Checkpoint): void {
  // A file server's clock may be behind, and then everything looks old.
  if (!changes.some(({ after }) => after && after.ctimeMs >= takenAtMs)) return;
  let known: Set<number> | undefined;
  for (const change of changes) {
    const { path, before, after } = change;
    if (after?.kind !== 'file' || after.links > 1 || after.inode === before?.inode) continue;
    const bornMs = statsAt(path)?.birthtimeMs ?? 0;
    // On macOS, setting an earlier time, as `tar` does, moves the birth back with it.
    const isOlder = bornMs > 0 && bornMs < takenAtMs && (process.platform === 'linux' || bornMs !== after.mtimeMs);
    if (!isOlder) continue;
    known ??= new Set([...entries.values()].map(({ inode }) => inode));
    if (!known.has(after.inode)) change.wasMovedIn = true;
  }
}

/** Notes another name of each hard-linked file, one that stays, so that the link can be made again. */
function withTwins(changes: Change[], saved: FileStates, { now, gone }: Touched): Change[] {
  const isLinked = (entry: FileState | undefined): entry is FileState => entry?.kind === 'file' && entry.links > 1;
  if (!changes.some(({ before, after }) => isLinked(before) || isLinked(after))) return changes;
  const staying = new Map<number, string>();
  for (const [path, { inode }] of saved)
    if (!gone.has(path) && (now.get(path)?.inode ?? inode) === inode) staying.set(inode, path);
  const twinned = (entry: FileState | undefined): FileState | undefined =>
    isLinked(entry) ? { ...entry, twin: staying.get(entry.inode) ?? entry.twin } : entry;
  return changes.map((change) => ({ ...change, before: twinned(change.before), after: twinned(change.after) }));
}

/** The innermost folder that holds them all. */
export function folderAround(changes: Change[]): string | undefined {
  let folder = changes[0] && dirname(changes[0].path);
  for (const { path } of changes)
    while (folder && folder !== '/' && !path.startsWith(`${folder}/`)) folder = dirname(folder);
  return folder;
}

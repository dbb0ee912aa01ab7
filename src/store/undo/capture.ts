import { constants } from 'node:fs';
import { chmod, copyFile, mkdir, rm } from 'node:fs/promises';
import { diskCost, type UndoScope } from '../../command/effects/scope.js';
import { sizeInWords } from '../../command/effects/wording.js';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../config/paths.js';
import { digestOf, inParallel, matchesCopy, sameShape, sameTime, scan } from './entries.js';
import { type Change, copiesFolder, copyPath, type Entry, type LevelRecord } from './format.js';
import { copyIndex, gitDifferences, readGitState } from './git-state.js';

/** A file written this shortly before it was saved can change again and keep its times. */
const COARSEST_CLOCK_MS = 2000;

export function bytesOfCopies(paths: Change[]): number {
  return paths.reduce((sum, { before }) => sum + (before?.copy === undefined ? 0 : diskCost(before.size)), 0);
}

/** Copies what the scope holds into the level's folder. */
export async function captureBefore(
  level: string,
  scope: UndoScope,
  maxBytes: number,
): Promise<{ record: LevelRecord; indexBytes: number }> {
  const savedAtMs = Date.now();
  const entries = scan(scope.targets, (error) => {
    throw error;
  });
  const paths = [...entries].map(([path, before], copy) => ({
    path,
    before: before.kind === 'file' && !before.modeOnly ? { ...before, copy } : before,
  }));
  if (bytesOfCopies(paths) > maxBytes) {
    throw new Error(`it would take ${sizeInWords(bytesOfCopies(paths))}, which is over undo.max_copy_mb`);
  }
  await mkdir(copiesFolder(level), { recursive: true, mode: PRIVATE_FOLDER });
  await inParallel(paths, async ({ path, before }) => {
    if (before.copy === undefined) return;
    await copyFile(path, copyPath(level, before.copy), constants.COPYFILE_FICLONE);
    await chmod(copyPath(level, before.copy), PRIVATE_FILE);
  });
  const record: LevelRecord = { scope, savedAtMs, sealed: false, paths };
  if (!scope.repository) return { record, indexBytes: 0 };
  record.git = { before: await readGitState(scope.repository) };
  return { record, indexBytes: await copyIndex(scope.repository, level) };
}

/** Narrows a record to what differs now. Undefined when that is nothing worth an undo. */
export async function captureAfter(level: string, record: LevelRecord): Promise<LevelRecord | undefined> {
  const { scope, savedAtMs } = record;
  const now = scan(scope.targets);
  const saved = new Map(record.paths.map(({ path, before }) => [path, before]));
  const paths: Change[] = [];
  let matters = false;
  await inParallel([...new Set([...saved.keys(), ...now.keys()])], async (path) => {
    const [before, after] = [saved.get(path), now.get(path)];
    const difference = await differenceAt(level, path, before, after, savedAtMs);
    if (difference === 'none') return;
    matters ||= difference === 'real';
    if (after?.kind === 'file' && !after.modeOnly) after.digest = await digestOf(path);
    paths.push({ path, before, after });
  });
  paths.sort((a, b) => (a.path < b.path ? -1 : 1));
  const git = await gitChange(record);
  return matters || git ? { scope, savedAtMs, sealed: true, paths, git } : undefined;
}

async function differenceAt(
  level: string,
  path: string,
  before: Entry | undefined,
  after: Entry | undefined,
  savedAtMs: number,
): Promise<'none' | 'incidental' | 'real'> {
  if (!before || !after || !sameShape(before, after)) return 'real';
  const isSurelyUntouched = before.ctimeMs === after.ctimeMs && before.ctimeMs < savedAtMs - COARSEST_CLOCK_MS;
  if (isSurelyUntouched && before.inode === after.inode) return 'none';
  const isNewHardLink = after.kind === 'file' && after.links > 1 && before.inode !== after.inode;
  if (isNewHardLink || !(await matchesCopy(level, before, path))) return 'real';
  if (sameTime(before, after)) return 'none';
  // Only `touch` means to change a time. A `sed -i` that matched nothing does so in passing.
  return before.modeOnly ? 'real' : 'incidental';
}

async function gitChange({ scope, git }: LevelRecord): Promise<LevelRecord['git']> {
  if (!git || !scope.repository) return undefined;
  // When the line removed the repository, its files are among the paths.
  const after = await readGitState(scope.repository).catch(() => undefined);
  return after && gitDifferences(git.before, after).length > 0 ? { before: git.before, after } : undefined;
}

export async function dropNeedlessCopies(level: string, saved: LevelRecord, sealed: LevelRecord): Promise<void> {
  const needed = new Set(sealed.paths.map(({ before }) => before?.copy));
  await inParallel(saved.paths, async ({ before }) => {
    if (before?.copy !== undefined && !needed.has(before.copy)) await rm(copyPath(level, before.copy), { force: true });
  });
}

import { constants, createReadStream, createWriteStream, existsSync } from 'node:fs';
import { chmod, copyFile, lchown, lutimes, mkdir, rename, rm, rmdir, symlink, unlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { kindOf } from '../../command/effects/disk.js';
import { selfAndAncestors, statsAt } from '../../command/effects/scope.js';
import { codeOf } from '../../core/failure.js';
import { inParallel, isRealFolder, sameTime } from './entries.js';
import { type Change, copyPath, type Entry } from './format.js';

const OWNER_ACCESS = 0o700;

type Saved = Change & { before: Entry };

/**
 * Puts each changed path back as it was. Every step can be repeated, so an undo that was cut short can be run again.
 * Returns the folders that were kept because they hold something that the command did not make.
 */
export async function restorePaths(level: string, changes: Change[], now: Map<string, Entry>): Promise<string[]> {
  const saved = changes.filter((change): change is Saved => change.before !== undefined);
  const rebuilt = saved.filter(({ before }) => !before.modeOnly && before.kind !== 'special');
  checkBeforehand(level, changes, rebuilt);
  await openFolders(changes, now);
  const kept = await clearTheWay(changes, now);
  for (const folder of new Set(rebuilt.map(({ path, before }) => (before.kind === 'folder' ? path : dirname(path))))) {
    await mkdir(folder, { recursive: true });
  }
  await inParallel(rebuilt, (change) => rebuild(level, change, now.get(change.path)));
  for (const change of saved.toReversed()) await restoreAttributes(change, now.get(change.path));
  for (const [path, { mode }] of kept) await chmod(path, mode);
  return [...kept.keys()];
}

function checkBeforehand(level: string, changes: Change[], rebuilt: Saved[]): void {
  for (const { path, before } of rebuilt) {
    if (before.kind === 'file' && !existsSync(copyPath(level, before.copy ?? -1))) {
      throw new Error(`the copy of ${path} is missing`);
    }
  }
  const changed = new Set(changes.map(({ path }) => path));
  for (const folder of new Set(rebuilt.map(({ path }) => dirname(path)))) {
    const above = [...selfAndAncestors(folder)].reverse();
    const firstChanged = above.findIndex((path) => changed.has(path));
    for (const path of firstChanged < 0 ? above : above.slice(0, firstChanged)) {
      if (!['folder', 'absent'].includes(kindOf(statsAt(path)))) throw new Error(`${path} is no longer a folder`);
    }
  }
}

/** Outermost first, since `chmod -R 644` hides what a folder holds. */
async function openFolders(changes: Change[], now: Map<string, Entry>): Promise<void> {
  for (const { path, before } of changes) {
    const mayBeFolder = now.get(path)?.kind === 'folder' || (before?.modeOnly && before.kind === 'folder');
    const stats = mayBeFolder && isRealFolder(dirname(path)) ? statsAt(path) : undefined;
    if (stats?.isDirectory() && (stats.mode & OWNER_ACCESS) !== OWNER_ACCESS)
      await chmod(path, stats.mode | OWNER_ACCESS);
  }
}

/** Removes what the command made, one entry at a time: nothing here deletes a tree. */
async function clearTheWay(changes: Change[], now: Map<string, Entry>): Promise<Map<string, Entry>> {
  const kept = new Map<string, Entry>();
  for (const { path, before } of changes.toReversed()) {
    const present = now.get(path);
    if (!present || before?.modeOnly || before?.kind === present.kind || before?.kind === 'special') continue;
    try {
      await (present.kind === 'folder' ? rmdir(path) : unlink(path));
    } catch (error) {
      if (!['ENOTEMPTY', 'EEXIST'].includes(codeOf(error) ?? '')) throw error;
      const place = before ? freeName(`${path}.kept`) : path;
      if (before) await rename(path, place);
      for (const inner of kept.keys()) if (inner.startsWith(`${path}/`)) kept.delete(inner);
      kept.set(place, present);
    }
  }
  return kept;
}

function freeName(path: string): string {
  return statsAt(path) ? freeName(`${path}_`) : path;
}

async function rebuild(level: string, { path, before }: Saved, now: Entry | undefined): Promise<void> {
  if (before.kind === 'folder') return;
  const copy = copyPath(level, before.copy ?? -1);
  const isSameFile = before.kind === 'file' && now?.kind === 'file' && now.inode === before.inode;
  if (isSameFile && (await writeInPlace(copy, path))) return;
  const draft = join(
    dirname(path),
    `.panemate-${basename(level).slice(0, 15)}-${before.inode}-${before.copy ?? 'link'}`,
  );
  try {
    await rm(draft, { force: true });
    if (before.target !== undefined) await symlink(before.target, draft);
    else await copyFile(copy, draft, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/** Keeps the file's other hard links, its owner and its extended attributes. False when the file forbids it. */
async function writeInPlace(copy: string, path: string): Promise<boolean> {
  try {
    await pipeline(createReadStream(copy), createWriteStream(path));
    return true;
  } catch (error) {
    if (['EACCES', 'ETXTBSY'].includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

async function restoreAttributes({ path, before, after }: Saved, now: Entry | undefined): Promise<void> {
  const stats = !before.modeOnly || isRealFolder(dirname(path)) ? statsAt(path) : undefined;
  if (!stats || kindOf(stats) !== before.kind) return;
  const isReowned = !before.modeOnly && (stats.uid !== before.uid || stats.gid !== before.gid);
  if (isReowned) await unlessForbidden(lchown(path, before.uid, before.gid));
  const wasUsedSince = now && after && !sameTime(now, after) && (before.modeOnly || before.kind === 'folder');
  if (!wasUsedSince) await unlessForbidden(lutimes(path, stats.atime, before.mtimeMs / 1000));
  // A mode that the command left alone stays as the user has it now.
  const keepsMode =
    before.mode === after?.mode && now?.kind === before.kind && (before.modeOnly || now.kind === 'folder');
  const mode = keepsMode ? now.mode : before.mode;
  if (before.kind !== 'link' && (isReowned || (stats.mode & 0o7777) !== mode)) await chmod(path, mode);
}

/** Only its owner may set a file's time, and only root its owner. */
async function unlessForbidden(attempt: Promise<void>): Promise<void> {
  await attempt.catch((error) => {
    if (codeOf(error) !== 'EPERM') throw error;
  });
}

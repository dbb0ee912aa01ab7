import { chmod, mkdir, readFile, rmdir, symlink, unlink, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Failure } from '../../core/failure.js';
import { fileFailure } from '../../files/text-file.js';
import type { KeptChange } from '../../sandbox/contents.js';
import { namesInFolder, onDisk, statsAt } from '../../system/names.js';
import { childOf, isWithin, resolveLinks } from '../../system/paths.js';
import { writeWhole } from '../../system/write-file.js';

/** Makes a script's changes for real, over the very files that it met. The script itself does not run again. */
export async function keepChanges(changes: KeptChange[], name: (path: string) => string): Promise<void> {
  const paths = new Set(changes.map(({ path }) => path));
  const stale = changes.find((change) => !isAsItWas(change, paths));
  if (stale) {
    throw new Failure(
      'failed',
      `${name(stale.path)} has changed since the script ran, so nothing was kept. Run it again.`,
    );
  }
  const each = async (some: KeptChange[], act: (change: KeptChange) => Promise<void>): Promise<void> => {
    for (const change of some) {
      await act(change).catch((error: unknown) => {
        const { message } = fileFailure('write', name(change.path), error);
        throw new Failure('failed', `${message} The changes were kept only in part, which /undo takes back.`);
      });
    }
  };
  const replaced = changes.filter((change) => change.after && goes(change));
  const isEarly = (change: KeptChange): boolean => replaced.some(({ path }) => isWithin(change.path, path));
  const removed = changes.filter(goes).reverse();
  // Deletions come last where they can, so that a failure leaves too much, and not too little.
  await each(removed.filter(isEarly), remove);
  await each(changes, make);
  await each(
    removed.filter((change) => !isEarly(change)),
    remove,
  );
  await each(changes.toReversed(), setMode);
}

function isAsItWas(change: KeptChange, paths: Set<string>): boolean {
  const { path, before } = change;
  const folder = dirname(path);
  const now = statsAt(path);
  // Only a link that the script replaces may lie on the way.
  if (resolveLinks(folder) !== folder) return !before && paths.has(folder);
  if (!now || !before) return !now && !before;
  if (!now.isDirectory()) return now.ino === before.ino && now.ctimeMs === before.ctimeMs && now.size === before.size;
  return (
    before.isDirectory() && (!goes(change) || namesInFolder(path).every((inner) => paths.has(childOf(path, inner))))
  );
}

/** Whether what is there now has to be removed. */
function goes({ before, after }: KeptChange): boolean {
  const stays = (after?.type === 'file' && before?.isFile()) || (after?.type === 'folder' && before?.isDirectory());
  return before !== undefined && !stays;
}

function remove({ path, before }: KeptChange): Promise<void> {
  return (before?.isDirectory() ? rmdir : unlink)(onDisk(path));
}

async function make(change: KeptChange): Promise<void> {
  const { path, before, after } = change;
  const isNew = !before || goes(change);
  if (after?.type === 'link') await symlink(after.target, onDisk(path));
  if (after?.type === 'folder' && isNew) await mkdir(onDisk(path), after.mode | 0o700);
  if (after?.type !== 'file') return;
  if (isNew) return writeFile(onDisk(path), after.bytes, { flag: 'wx', mode: after.mode });
  // A read-only file may have had only its mode changed.
  if (!after.bytes.equals(await readFile(onDisk(path)))) await writeWhole(path, after.bytes);
}

async function setMode({ path, after }: KeptChange): Promise<void> {
  if (after && 'mode' in after && ((statsAt(path)?.mode ?? 0) & 0o7777) !== after.mode)
    await chmod(onDisk(path), after.mode);
}

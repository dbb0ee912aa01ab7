import { randomUUID } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { access, mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../core/failure.js';
import { fileFailure, type NamedFile } from './text-file.js';

/** The folder is closed to us, the owner cannot be kept, or the file is a mount point, as in a container. */
const CANNOT_SWAP = ['EACCES', 'EPERM', 'EBUSY', 'EXDEV', 'EROFS'];

/** A rename would get round a file's own permissions, so they are asked. */
export async function requireWritable({ name, path }: NamedFile): Promise<void> {
  await access(path, constants.W_OK).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw fileFailure('write', name, error);
  });
}

/** Whole or not at all, with its mode and owner. A file that cannot be swapped for a new one is written in place. */
export async function writeWhole(file: NamedFile, bytes: Buffer): Promise<void> {
  const { name, path } = file;
  try {
    await requireWritable(file);
    const old = await stat(path).catch(() => undefined);
    if (!old) await mkdir(dirname(path), { recursive: true });
    if (old && old.nlink > 1) return await overwrite(path, bytes, old);
    await swap(path, bytes, old).catch((error: unknown) =>
      old && CANNOT_SWAP.includes(codeOf(error) ?? '') ? overwrite(path, bytes, old) : Promise.reject(error),
    );
  } catch (error) {
    throw fileFailure('write', name, error);
  }
}

async function swap(path: string, bytes: Buffer, old: Stats | undefined): Promise<void> {
  const draft = join(dirname(path), `.panemate-${randomUUID()}`);
  const handle = await open(draft, 'wx', old ? 0o600 : 0o666);
  try {
    await handle.writeFile(bytes);
    const made = await handle.stat();
    if (old && (old.uid !== made.uid || old.gid !== made.gid)) await handle.chown(old.uid, old.gid);
    if (old) await handle.chmod(old.mode);
    await handle.sync();
    await rename(draft, path);
  } finally {
    await handle.close();
    await rm(draft, { force: true });
  }
}

/** What the file grows by goes first, so that a full disk is met before any old byte is lost. */
async function overwrite(path: string, bytes: Buffer, { size }: Stats): Promise<void> {
  const handle = await open(path, 'r+');
  try {
    try {
      for (let at = size; at < bytes.length; ) at += (await handle.write(bytes, at, undefined, at)).bytesWritten;
    } catch (error) {
      await handle.truncate(size);
      throw error;
    }
    await handle.writeFile(bytes);
    await handle.truncate(bytes.length);
  } finally {
    await handle.close();
  }
}

import { randomBytes } from 'node:crypto';
import {
  closeSync,
  constants,
  createReadStream,
  existsSync,
  fsync,
  linkSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { chmod, copyFile, open, stat, truncate, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PRIVATE_FILE } from '../config/paths.js';
import { codeOf } from '../core/failure.js';
import { onDisk } from '../system/names.js';
import { type Change, type Copy, digestOfBytes, digestOfFile, type FileState, SMALL_FILE_BYTES } from './file-state.js';

const newName = (): string => `copy-${randomBytes(6).toString('hex')}`;
const isLarge = ({ size }: FileState): boolean => size > SMALL_FILE_BYTES;

/**
 * Writes copies into a folder. Small files share one pack, since a sync for each would take seconds. A large one gets a
 * file of its own, which is a reflink where the file system has them. A written file is never changed.
 */
export class CopyWriter {
  private readonly folder: string;
  private readonly written: string[] = [];
  private pack: { file: string; descriptor: number; size: number } | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Copies a live file, unless it has the contents of `known`, whose copy is in this folder. */
  async add(path: string, entry: FileState, known?: FileState): Promise<FileState> {
    if (!isLarge(entry)) {
      const descriptor = openSync(onDisk(path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
      const bytes = closing(descriptor, () => readFileSync(descriptor));
      const digest = digestOfBytes(bytes);
      const read = { ...entry, size: bytes.length, digest };
      if (known?.copy && known.digest === digest) return { ...read, copy: known.copy };
      if (!isLarge(read)) return { ...read, copy: this.addBytes(bytes) };
    } else if (known?.copy && known.size === entry.size && known.digest === (await digestOfFile(path, entry.size))) {
      return { ...entry, digest: known.digest, copy: known.copy };
    }
    const file = newName();
    const place = join(this.folder, file);
    this.written.push(place);
    await copyFile(onDisk(path), place, constants.COPYFILE_FICLONE);
    await chmod(place, PRIVATE_FILE);
    // Its age is told by its time, and a clone may inherit one.
    await utimes(place, new Date(), new Date());
    const { size } = await stat(place);
    return { ...entry, size, digest: await digestOfFile(place, size), copy: { file, offset: 0 } };
  }

  addBytes(bytes: Uint8Array): Copy {
    const file = this.pack?.file ?? newName();
    this.pack ??= { file, descriptor: openSync(join(this.folder, file), 'wx', PRIVATE_FILE), size: 0 };
    writeFileSync(this.pack.descriptor, bytes);
    this.pack.size += bytes.length;
    return { file, offset: this.pack.size - bytes.length };
  }

  /** Takes over the copies that these changes have in the folder `from`, so that the rest of their packs can go. */
  async carry(from: string, changes: Change[]): Promise<Change[]> {
    const carried: Change[] = [];
    for (const { path, before, after, keptContents, wasMovedIn } of changes) {
      const saved = before?.copy ? { ...before, copy: await this.carryOne(from, before, before.copy) } : before;
      carried.push({ path, before: saved, after, keptContents, wasMovedIn });
    }
    return carried;
  }

  /** For a large file that is about to be deleted. A second name takes no room, and keeps the holes in it. */
  async adopt(path: string, entry: FileState): Promise<FileState> {
    if (!isLarge(entry) || entry.links > 1) return this.add(path, entry);
    const file = newName();
    try {
      linkSync(onDisk(path), join(this.folder, file));
    } catch {
      // It is on another file system.
      return this.add(path, entry);
    }
    this.written.push(join(this.folder, file));
    return { ...entry, digest: await digestOfFile(path, entry.size), copy: { file, offset: 0 } };
  }

  private async carryOne(from: string, entry: FileState, copy: Copy): Promise<Copy> {
    if (!isLarge(entry)) return this.addBytes(readCopy(from, entry));
    if (from === this.folder) return copy;
    const [stored, file] = [join(from, copy.file), newName()];
    if (existsSync(stored)) await share(stored, join(this.folder, file));
    return { file, offset: 0 };
  }

  /** Runs `work`, and resolves once all that it wrote is on the disk. If it fails, none of that stays. */
  async writing<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      const result = await work();
      if (this.pack) await promisify(fsync)(this.pack.descriptor);
      for (const path of this.written) if (existsSync(path)) await sync(path);
      return result;
    } catch (error) {
      for (const path of [...this.written, ...(this.pack ? [join(this.folder, this.pack.file)] : [])])
        rmSync(path, { force: true });
      throw error;
    } finally {
      if (this.pack) closeSync(this.pack.descriptor);
    }
  }
}

/** Gives a stored file a second name, which keeps it when the first goes. */
export async function share(path: string, newPath: string): Promise<void> {
  try {
    linkSync(path, newPath);
  } catch (error) {
    // Some file systems have no hard links.
    if (codeOf(error) !== 'EPERM' && codeOf(error) !== 'ENOTSUP') throw error;
    await copyFile(path, newPath);
    await sync(newPath);
  }
}

export async function sync(path: string): Promise<void> {
  const handle = await open(onDisk(path), 'r');
  await handle.sync().finally(() => handle.close());
}

/** It is short when the copy is, and empty when the copy is gone. */
export function readCopy(folder: string, { copy, size }: FileState): Buffer {
  const bytes = Buffer.allocUnsafe(size);
  try {
    const descriptor = openSync(join(folder, copy?.file ?? ''), 'r');
    return bytes.subarray(
      0,
      closing(descriptor, () => readSync(descriptor, bytes, 0, size, copy?.offset ?? 0)),
    );
  } catch {
    return Buffer.alloc(0);
  }
}

export async function isSound(folder: string, entry: FileState): Promise<boolean> {
  const { copy, size, digest } = entry;
  if (!copy || !digest) return false;
  return (
    digest ===
    (isLarge(entry) ? await digestOfFile(join(folder, copy.file), size) : digestOfBytes(readCopy(folder, entry)))
  );
}

/** Writes the copy's bytes to a new file that only its owner can read, or over those of one that is there. */
export async function writeCopyTo(path: string, folder: string, entry: FileState, isNew: boolean): Promise<void> {
  const options = { flag: isNew ? 'wx' : 'r+', mode: PRIVATE_FILE };
  const stored = join(folder, entry.copy?.file ?? '');
  const bytes = isLarge(entry) ? undefined : readCopy(folder, entry);
  if (bytes && bytes.length < entry.size) throw new Error(`${stored} has just gone`);
  if (bytes) writeFileSync(onDisk(path), bytes, options);
  else if (isNew) await copyFile(stored, onDisk(path), constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  else await writeFile(onDisk(path), createReadStream(stored), options);
  if (!isNew) await truncate(onDisk(path), entry.size);
}

function closing<Result>(descriptor: number, work: () => Result): Result {
  try {
    return work();
  } finally {
    closeSync(descriptor);
  }
}

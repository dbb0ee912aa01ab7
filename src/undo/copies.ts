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
  writeFileSync,
} from 'node:fs';
import { chmod, copyFile, open, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PRIVATE_FILE } from '../config/paths.js';
import { codeOf } from '../core/failure.js';
import { onDisk } from '../system/names.js';
import { type Copy, digestOfBytes, digestOfFile, type Entry, SMALL_FILE_BYTES } from './entry.js';

const newName = (): string => `copy-${randomBytes(6).toString('hex')}`;
const isLarge = ({ size }: Entry): boolean => size > SMALL_FILE_BYTES;

/**
 * Writes copies into a folder. Small files share one pack, since a sync for each would take seconds. A large one gets a
 * file of its own, which is a reflink where the file system has them. A written file is never changed.
 */
export class CopyWriter {
  private readonly folder: string;
  private readonly unsynced: string[] = [];
  private pack: { file: string; descriptor: number; size: number } | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Copies a live file, unless it has the contents of `known`, whose copy is in this folder. */
  async add(path: string, entry: Entry, known?: Entry): Promise<Entry> {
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
    await copyFile(onDisk(path), place, constants.COPYFILE_FICLONE);
    await chmod(place, PRIVATE_FILE);
    // Its age is told by its time, and a clone may inherit one.
    await utimes(place, new Date(), new Date());
    this.unsynced.push(place);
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

  /** Takes over a copy that is in the folder `from`, so that the rest of its pack can go. */
  async carry(from: string, entry: Entry): Promise<Entry> {
    if (!entry.copy) return entry;
    if (!isLarge(entry)) return { ...entry, copy: this.addBytes(readCopy(from, entry)) };
    const file = newName();
    const stored = join(from, entry.copy.file);
    if (existsSync(stored)) await share(stored, join(this.folder, file));
    return { ...entry, copy: { file, offset: 0 } };
  }

  /** Runs `work`, and resolves once all that it wrote is on the disk. */
  async writing<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      const result = await work();
      if (this.pack) await promisify(fsync)(this.pack.descriptor);
      for (const path of this.unsynced) await sync(path);
      return result;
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
export function readCopy(folder: string, { copy, size }: Entry): Buffer {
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

export async function isSound(folder: string, entry: Entry): Promise<boolean> {
  const { copy, size, digest } = entry;
  if (!copy || !digest) return false;
  return (
    digest ===
    (isLarge(entry) ? await digestOfFile(join(folder, copy.file), size) : digestOfBytes(readCopy(folder, entry)))
  );
}

/** Writes the copy's bytes to a new file that only its owner can read, or over those of one that is there. */
export async function writeCopyTo(path: string, folder: string, entry: Entry, isNew: boolean): Promise<void> {
  const options = { flag: isNew ? 'wx' : 'w', mode: PRIVATE_FILE };
  const stored = join(folder, entry.copy?.file ?? '');
  const bytes = isLarge(entry) ? undefined : readCopy(folder, entry);
  if (bytes && bytes.length < entry.size) throw new Error(`${stored} has just gone`);
  if (bytes) writeFileSync(onDisk(path), bytes, options);
  else if (isNew) await copyFile(stored, onDisk(path), constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  else await writeFile(onDisk(path), createReadStream(stored), options);
}

function closing<Result>(descriptor: number, work: () => Result): Result {
  try {
    return work();
  } finally {
    closeSync(descriptor);
  }
}

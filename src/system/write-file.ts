import { chmodSync, chownSync, constants, type Stats, statSync } from 'node:fs';
import { access, chmod, mkdir, open, readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../core/failure.js';
import { shortId } from '../core/short-id.js';
import { isAlive, stampOf } from './liveness.js';
import { resolveLinks } from './paths.js';
import { runProgram } from './run.js';

export interface WriteOptions {
  /** Only its owner may read the file, and any folder that is made for it. */
  isPrivate?: boolean;
}

/** The folder is closed to us, the owner or an attribute cannot be kept, or the file is a mount point. */
const CANNOT_SWAP = ['EACCES', 'EPERM', 'EINVAL', 'EBUSY', 'EXDEV', 'EROFS'];
const DRAFT = /^\.panemate-(\d+-\w+)\.\w{8}$/;

/**
 * Writes a file whole or not at all, making its folder if need be, and resolves once it is on the disk.
 * A file that is there keeps its symbolic and hard links, owner, mode, ACL and extended attributes.
 * Rejects with the system's own error. To change what other processes change too, hold a lock from the read on.
 */
export async function writeWhole(name: string, data: string | Uint8Array, options: WriteOptions = {}): Promise<void> {
  const path = resolveLinks(name, name.startsWith('/') ? '/' : process.cwd());
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  const old = await stat(path).catch((error: unknown) =>
    codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
  );
  if (!old) {
    await mkdir(dirname(path), { recursive: true, mode: options.isPrivate ? 0o700 : 0o777 });
    return swap(path, bytes, undefined, options);
  }
  if (!old.isFile()) throw Object.assign(new Error('it is not an ordinary file'), { code: 'EFTYPE' });
  // A rename would get round the file's own permissions.
  if (!options.isPrivate) await access(path, constants.W_OK);
  await removeDeadDrafts(dirname(path));
  if (old.nlink > 1 || (!options.isPrivate && (await hasMacAcl(path)))) return overwrite(path, bytes, options);
  await swap(path, bytes, old, options).catch((error: unknown) =>
    CANNOT_SWAP.includes(codeOf(error) ?? '') ? overwrite(path, bytes, options) : Promise.reject(error),
  );
}

async function swap(
  path: string,
  bytes: Uint8Array,
  old: Stats | undefined,
  { isPrivate }: WriteOptions,
): Promise<void> {
  const [{ writeFile }, { Readable }] = await Promise.all([import('atomically'), import('node:stream')]);
  const attributes = old && !isPrivate ? await import('./attributes.js') : undefined;
  const mode = isPrivate ? 0o600 : old && old.mode & 0o7777;
  const draft = join(dirname(path), `.panemate-${stampOf(process.pid)}.${shortId()}`);
  function likeOld(): void {
    if (!old) return;
    const made = statSync(draft);
    if (made.uid !== old.uid || made.gid !== old.gid) chownSync(draft, old.uid, old.gid);
    if (attributes?.writeAttributes(draft, attributes.readAttributes(path)).length) {
      throw Object.assign(new Error('an attribute cannot be copied'), { code: 'EPERM' });
    }
    if (mode !== undefined) chmodSync(draft, mode);
  }
  try {
    // Given bytes, the library makes one write and takes a short one, on a full disk, for a whole one.
    await writeFile(path, Readable.from([bytes]), {
      mode: mode ?? false,
      chown: false,
      timeout: 0,
      tmpCreate: () => draft,
      tmpCreated: likeOld,
    });
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw error;
  }
  await syncFolder(dirname(path));
}

/** For a file that a new one cannot stand in for. */
async function overwrite(path: string, bytes: Uint8Array, { isPrivate }: WriteOptions): Promise<void> {
  if (isPrivate) await chmod(path, 0o600);
  const before = await readFile(path);
  const handle = await open(path, 'r+');
  async function put(data: Uint8Array, from: number, to: number): Promise<void> {
    for (let at = from; at < to; ) at += (await handle.write(data, at, to - at, at)).bytesWritten;
  }
  try {
    // What the file grows by goes first, so that a full disk is met before any old byte is lost.
    await put(bytes, before.length, bytes.length);
    await put(bytes, 0, Math.min(before.length, bytes.length));
    await handle.truncate(bytes.length);
    await handle.sync();
  } catch (error) {
    await handle.truncate(before.length).catch(() => {});
    await put(before, 0, before.length).catch(() => {});
    throw error;
  } finally {
    await handle.close();
  }
}

/** macOS keeps an ACL apart from the attributes, and shows it as numbered lines under the file's own. */
async function hasMacAcl(path: string): Promise<boolean> {
  if (process.platform !== 'darwin') return false;
  return /^ \d+: /m.test((await runProgram('/bin/ls', ['-lde', path], { environment: {} })).stdout);
}

/** What a writer that was killed left behind. */
async function removeDeadDrafts(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const stamp = DRAFT.exec(name)?.[1];
    if (stamp && !isAlive(stamp)) await rm(join(folder, name), { force: true }).catch(() => {});
  }
}

/** Makes the rename outlast a power cut, on the file systems that can. */
async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder, 'r').catch(() => undefined);
  await handle?.sync().catch(() => {});
  await handle?.close();
}

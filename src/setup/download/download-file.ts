import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { cacheFolder, PRIVATE_FILE, PRIVATE_FOLDER } from '../../config/paths.js';
import { codeOf, Failure, messageOf } from '../../core/failure.js';
import type { SetupContext } from '../context.js';
import { httpGet } from './http-get.js';

/** Tries in a row that bring no new byte. */
const MAX_FRUITLESS_TRIES = 3;

export interface RemoteFile {
  url: string;
  name: string;
  size?: number;
  /** Hugging Face gives a SHA-256 for large files only, and git's own hash for the rest. */
  checksum: { kind: 'sha256' | 'git-blob'; hex: string };
}

export interface LocalFile {
  name: string;
  path: string;
  size: number;
  sha256: string;
}

/** Downloads into the cache, going on from whatever an earlier try left there, and checks the result. */
export async function downloadFile(file: RemoteFile, context: SetupContext): Promise<LocalFile> {
  const { name, checksum } = file;
  if (!/^[\da-f]{40,64}$/.test(checksum.hex)) {
    throw new Failure('failed', `${new URL(file.url).host} gives no checksum for ${name}, so it was not downloaded.`);
  }
  const folder = join(cacheFolder(context.environment), 'downloads');
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  // Named by its checksum, so that a part of one version is never continued with another.
  const path = join(folder, checksum.hex);
  const isLeftOver = sizeOf(path) > 0;
  let hashes = isLeftOver && sizeOf(path) >= (file.size ?? 0) ? await hashesOf(path) : undefined;
  if (hashes?.[checksum.kind] !== checksum.hex) {
    if (file.size !== undefined && sizeOf(path) >= file.size) rmSync(path, { force: true });
    await fetchWithRetries(file, path, context);
    hashes = await hashesOf(path);
  }
  if (hashes[checksum.kind] === checksum.hex) return { name, path, size: sizeOf(path), sha256: hashes.sha256 };
  rmSync(path);
  if (isLeftOver) return downloadFile(file, context);
  throw new Failure(
    'failed',
    `${name} does not match its checksum, so it was deleted. Run this again to fetch it anew.`,
  );
}

async function fetchWithRetries(file: RemoteFile, path: string, context: SetupContext): Promise<void> {
  for (let fruitless = 0, furthest = sizeOf(path); ; furthest = Math.max(furthest, sizeOf(path))) {
    try {
      return await fetchRest(file, path, context);
    } catch (error) {
      context.signal.throwIfAborted();
      if (error instanceof Failure && error.kind !== 'unreachable') throw error;
      if (codeOf(error) === 'ENOSPC') {
        throw new Failure('failed', `The disk is full at ${path}. Make room and run this again; the download resumes.`);
      }
      fruitless = sizeOf(path) > furthest ? 0 : fruitless + 1;
      if (fruitless < MAX_FRUITLESS_TRIES) continue;
      const cause = error instanceof Failure ? error.message : `The download broke off (${messageOf(error)}).`;
      throw new Failure('unreachable', `${cause} Run this again, and ${file.name} resumes where it stopped.`);
    }
  }
}

async function fetchRest(file: RemoteFile, path: string, context: SetupContext): Promise<void> {
  const start = sizeOf(path);
  const response = await httpGet(file.url, context, start > 0 ? { range: `bytes=${start}-` } : {});
  // A server that ignores the range sends the whole file.
  let done = response.status === 206 ? start : 0;
  const total = file.size ?? done + Number(response.headers['content-length']);
  const output = createWriteStream(path, { flags: done > 0 ? 'a' : 'w', mode: PRIVATE_FILE });
  await pipeline(
    response.body,
    async function* (parts) {
      for await (const part of parts) {
        done += part.length;
        if (done > total) throw new Failure('failed', `${file.name} is longer than announced. Try again later.`);
        context.guide.progress(`Downloading ${file.name}`, total ? { done, total } : undefined);
        yield part;
      }
    },
    output,
  ).finally(() => output.closed || new Promise<void>((resolve) => output.once('close', resolve)));
}

async function hashesOf(path: string): Promise<Record<RemoteFile['checksum']['kind'], string>> {
  const sha256 = createHash('sha256');
  const gitBlob = createHash('sha1').update(`blob ${sizeOf(path)}\0`);
  for await (const part of createReadStream(path, { highWaterMark: 1 << 20 })) {
    sha256.update(part);
    gitBlob.update(part);
  }
  return { sha256: sha256.digest('hex'), 'git-blob': gitBlob.digest('hex') };
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

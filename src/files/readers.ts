import { open, readFile } from 'node:fs/promises';
import type { Document } from '../documents/document.js';
import { formatOf, HEAD_BYTES } from '../documents/format.js';
import type { Wanted } from '../documents/unpack.js';
import { refuseLargeDocument } from '../documents/unreadable.js';
import { fileFailure, type NamedFile, ordinaryFile } from './text-file.js';

/** A mention is read twice, and a long document once for each range of lines. */
const KEEP_MS = 120_000;
const MAX_KEPT = 10;
const MAX_KEPT_CHARACTERS = 50_000_000;
const kept = new Map<string, { document: Document; size: number }>();

/** Undefined for what is read as plain text, or not at all. */
export async function documentIn(
  file: NamedFile,
  signal: AbortSignal,
  wanted: Wanted = {},
): Promise<Document | undefined> {
  try {
    signal.throwIfAborted();
    const { size } = await ordinaryFile(file);
    if (!formatOf(await headOf(file.path), file.name)) return undefined;
    refuseLargeDocument(file.name, size);
    const { openDocument } = await import('../documents/thread.js');
    const read = async (): Promise<Document> => openDocument(await readFile(file.path), file.name, wanted, signal);
    return await (wanted.isWhole ? read() : remembered(file, wanted, read));
  } catch (error) {
    throw signal.aborted ? error : fileFailure('read', file.name, error);
  }
}

/** What `read` gave for the same wish a short while ago, if the file is unchanged. */
export async function remembered(file: NamedFile, wanted: Wanted, read: () => Promise<Document>): Promise<Document> {
  const { ino, size: bytes, mtimeMs, ctimeMs } = await ordinaryFile(file);
  const key = JSON.stringify([file.path, file.name, ino, bytes, mtimeMs, ctimeMs, wanted.inner, wanted.isApproved]);
  const known = kept.get(key);
  if (known) return known.document;
  const document = await read();
  kept.set(key, { document, size: document.reduce((sum, { text = '' }) => sum + text.length, 0) });
  setTimeout(() => kept.delete(key), KEEP_MS).unref();
  const isFull = (): boolean =>
    kept.size > MAX_KEPT || [...kept.values()].reduce((sum, { size }) => sum + size, 0) > MAX_KEPT_CHARACTERS;
  for (const old of kept.keys()) if (old !== key && isFull()) kept.delete(old);
  return document;
}

/** False for a file that cannot be opened. */
export function isDocument(path: string): Promise<boolean> {
  return ordinaryFile({ name: path, path })
    .then(async () => formatOf(await headOf(path), path) !== undefined)
    .catch(() => false);
}

async function headOf(path: string): Promise<Buffer> {
  const handle = await open(path);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES);
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

import { existsSync } from 'node:fs';
import { readFile, rm, rmdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Failure } from '../core/failure.js';
import { writeWhole } from '../system/write-file.js';
import { fileFailure, type NamedFile } from './text-file.js';

export interface FileWrite extends NamedFile {
  bytes: Uint8Array;
}

/** Writes every file, or puts back those that it had written. */
export async function writeAll(writes: FileWrite[]): Promise<void> {
  const done: { name: string; putBack(): Promise<void> }[] = [];
  for (const { name, path, bytes } of writes) {
    try {
      const putBack = await wayBackTo(path);
      await writeWhole(path, bytes);
      done.unshift({ name, putBack });
    } catch (error) {
      const failure = fileFailure('write', name, error);
      if (writes.length === 1) throw failure;
      const stuck: string[] = [];
      for (const { name, putBack } of done) await putBack().catch(() => stuck.push(name));
      const state = stuck.length > 0 ? `${stuck.join(', ')} could not be put back: use /undo.` : 'No file was changed.';
      throw new Failure('failed', `${failure.message} ${state}`, { cause: error });
    }
  }
}

async function wayBackTo(path: string): Promise<() => Promise<void>> {
  if (existsSync(path)) {
    const bytes = await readFile(path);
    return () => writeWhole(path, bytes);
  }
  const newFolders: string[] = [];
  for (let folder = dirname(path); !existsSync(folder); folder = dirname(folder)) newFolders.push(folder);
  return async () => {
    await rm(path);
    for (const folder of newFolders) await rmdir(folder).catch(() => {});
  };
}

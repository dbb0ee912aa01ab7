import { dirname } from 'node:path';
import { Failure, messageOf } from '../../core/failure.js';
import { Disk } from './disk.js';
import { selfAndAncestors, statsAt, type UndoScope } from './scope.js';

/** The scope of writing one file, by way of any links, with the folders that must be made for it. */
export function scopeOfFile(path: string, cwd: string): UndoScope {
  const disk = new Disk(Number.POSITIVE_INFINITY);
  try {
    const ends = new Set([disk.resolve(path, cwd, false), disk.resolve(path, cwd, true)]);
    const tops = [...ends].map((end) => [...selfAndAncestors(end)].find((at) => statsAt(dirname(at))) ?? end);
    const targets = tops.map((top) => ({ path: top, deep: !statsAt(top), contents: true }));
    return { cwd: disk.resolve(cwd, '/', true), targets };
  } catch (cause) {
    throw new Failure('failed', `Cannot look at ${path} (${messageOf(cause)}). Check the path.`, { cause });
  }
}

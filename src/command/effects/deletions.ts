import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import { counted, grouped, sizeInWords } from '../../core/quantities.js';
import type { Environment } from '../../core/shell.js';
import { git, nulSeparated } from '../../system/git.js';
import { namesInFolder, statsAt } from '../../system/names.js';
import { childOf } from '../../system/paths.js';
import { repositoryOf } from '../../system/project.js';
import type { Reach } from './reach.js';

export interface Deletion {
  /** `deletes 214 files, 31 MB, 3 not in git` */
  note: string;
  files: number;
  bytes: number;
}

const MAX_ENTRIES = 30_000;
const WALK_MS = 1000;
const GIT_MS = 1500;

/** What the line's `rm` would delete as the files are now. Undefined when it has none, or its targets are unknown. */
export async function countDeletion({ deletions }: Reach, environment: Environment): Promise<Deletion | undefined> {
  if (!deletions?.length) return undefined;
  const found = new Map<string, Stats>();
  const pending = [...deletions];
  const deadline = performance.now() + WALK_MS;
  while (pending.length > 0 && found.size < MAX_ENTRIES && performance.now() < deadline) {
    const { path, isRecursive } = pending.pop() as (typeof pending)[number];
    const stats = statsAt(path);
    if (!stats || found.has(path) || (stats.isDirectory() && !isRecursive)) continue;
    found.set(path, stats);
    for (const name of (stats.isDirectory() && namesInFolder(path)) || []) {
      pending.push({ path: childOf(path, name), isRecursive });
    }
  }
  const atLeast = pending.length > 0 ? 'at least ' : '';
  const files = [...found].filter(([, stats]) => !stats.isDirectory());
  const bytes = files.reduce((sum, [, { size }]) => sum + size, 0);
  if (files.length === 0) {
    const note = found.size > 0 ? `deletes ${atLeast}${counted(found.size, 'folder')}` : 'finds nothing to delete';
    return { note, files: 0, bytes };
  }
  const tracked = await trackedAround(deletions, environment);
  const untracked = tracked ? files.filter(([path]) => !tracked.has(path)).length : 0;
  const outsideGit = untracked > 0 ? `, ${grouped(untracked)} not in git` : '';
  const note = `deletes ${atLeast}${counted(files.length, 'file')}, ${sizeInWords(bytes)}${outsideGit}`;
  return { note, files: files.length, bytes };
}

/** The files of the repositories that outlive the deletion. Undefined when there is none, or git does not say. */
async function trackedAround(targets: { path: string }[], environment: Environment): Promise<Set<string> | undefined> {
  const folders = new Set(targets.map(({ path }) => dirname(path)));
  const roots = [...new Set([...folders].flatMap((folder) => repositoryOf(folder) ?? []))];
  const deadline = performance.now() + GIT_MS;
  const filesOf = async (folder: string): Promise<string[]> =>
    nulSeparated(await git({ folder, environment, deadline }, 'ls-files', '-z')).map((name) => childOf(folder, name));
  const lists = await Promise.all(roots.map(filesOf)).catch(() => []);
  return lists.length > 0 ? new Set(lists.flat()) : undefined;
}

import { type Dirent, lstatSync, readdirSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from '../../core/failure.js';

export interface Target {
  /** Absolute, with no symbolic link before its last part. It need not exist. */
  path: string;
  /** With all that is, or will be, inside it. */
  deep: boolean;
  /** False when only the mode or the time can change, so that no copy is needed. */
  contents: boolean;
}

/** All that a command or an edit can change. Plain data. */
export interface UndoScope {
  /** Paths are shown relative to this folder. */
  cwd: string;
  targets: Target[];
  /** The top of a git work tree whose HEAD, branches and index can change. */
  repository?: string;
}

export const MEGABYTE = 1_000_000;

/** What a copy takes on disk: even the smallest file costs a block. */
export function diskCost(size: number): number {
  return Math.max(1, Math.ceil(size / 4096)) * 4096;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

/** The path, then each folder above it. */
export function* selfAndAncestors(path: string): Generator<string> {
  for (let at = path; ; at = dirname(at)) {
    yield at;
    if (at === dirname(at)) return;
  }
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

export function statsAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function entriesInFolder(folder: string): Dirent[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  // Node turns such a name into one that no longer finds the file.
  if (entries.some(({ name }) => name.includes('\ufffd') && !statsAt(childOf(folder, name)))) {
    throw Object.assign(new Error(`a name in ${folder} is not UTF-8`), { code: 'EILSEQ', path: folder });
  }
  return entries;
}

/** What exists of a target, each folder before what it holds. Links are never followed. */
export function* walk(
  { path, deep }: Pick<Target, 'path' | 'deep'>,
  onError: (error: unknown) => void,
): Generator<[path: string, stats: Stats]> {
  const pending = [path];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    try {
      const stats = statsAt(next);
      if (!stats) continue;
      yield [next, stats];
      if (deep && stats.isDirectory()) for (const { name } of entriesInFolder(next)) pending.push(childOf(next, name));
    } catch (error) {
      onError(error);
    }
  }
}

/** Without the targets that another one covers. Those with contents come first. */
export function withoutRepeats(targets: Target[]): Target[] {
  const key = ({ path, deep, contents }: Target): string => `${+deep}${+contents}${path}`;
  const unique = new Map(targets.map((target) => [key(target), target]));
  const isCovered = (target: Target): boolean =>
    [...selfAndAncestors(target.path)].some((path) =>
      [true, target.contents].some((contents) => {
        const other = unique.get(key({ path, deep: true, contents }));
        return other !== undefined && other !== target;
      }),
    );
  return [...unique.values()].filter((target) => !isCovered(target)).sort((a, b) => +b.contents - +a.contents);
}

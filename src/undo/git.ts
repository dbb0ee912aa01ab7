// A repository is saved and restored as plain files. These are the few ways in which its files are special.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../core/shell.js';
import { type GitCall, git, gitLine } from '../system/git.js';
import { statsAt } from '../system/names.js';
import { resolveLinks } from '../system/paths.js';
import { type Change, digestOfBytes } from './file-state.js';

/** Where a repository stands. */
export interface GitPosition {
  /** A branch's name, or `a detached HEAD`. */
  branch: string;
  commit?: string;
  /** `rebase`, `merge` and the like, when one is under way. */
  operation?: string;
  /** When its refs were last packed, which `git gc` does as it drops unused commits. */
  packedAtMs?: number;
}

const GIT_FOLDER = /^(.*\/\.git(?:\/modules\/[^/]+)*(?:\/worktrees\/[^/]+)?)(?:\/|$)/s;
const OBJECT_STORE = /^(.*\/\.git(?:\/modules\/.+?)?\/(?:lfs\/)?objects)(?:\/|$)/s;
const GIT_MS = 5000;
const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
};

const callIn = (folder: string, environment: Environment): GitCall => ({
  folder,
  environment,
  deadline: performance.now() + GIT_MS,
});

export const gitFolderOf = (path: string): string | undefined =>
  path.includes('/.git') ? GIT_FOLDER.exec(path)?.[1] : undefined;

/** A lock belongs to a git that is running, and one that came back would block the next. */
export const isGitLock = (path: string): boolean => path.endsWith('.lock') && gitFolderOf(path) !== undefined;

export const objectStoreOf = (path: string): string | undefined =>
  path.includes('/.git/') ? OBJECT_STORE.exec(path)?.[1] : undefined;

export const isGitObjectStore = (path: string): boolean => path.endsWith('/objects') && objectStoreOf(path) === path;

export const isGitIndex = (path: string): boolean =>
  path.endsWith('/index') && gitFolderOf(path) !== undefined && existsSync(join(dirname(path), 'HEAD'));

export function gitFoldersIn(changes: Change[]): string[] {
  return [...new Set(changes.flatMap(({ path }) => gitFolderOf(path) ?? []))];
}

/** Where a linked work tree or a submodule keeps its part of the repository. */
export function outerGitFolder(root: string): string | undefined {
  try {
    const named = /^gitdir: (.+)/.exec(readFileSync(join(root, '.git'), 'utf8'))?.[1];
    return named && resolveLinks(named, root).replace(/\/worktrees\/[^/]+$/, '');
  } catch {
    return undefined;
  }
}

/** `file` holds the bytes of the index that belongs at `path`. Undefined when git cannot say. */
export function stagedIn(path: string, environment: Environment, file = path): Promise<string | undefined> {
  const call = { ...callIn(dirname(path), environment), index: file };
  return git(call, 'ls-files', '-z', '--stage', '-v').then(digestOfBytes, () => undefined);
}

export async function positionOf(gitFolder: string, environment: Environment): Promise<GitPosition | undefined> {
  try {
    const head = readFileSync(join(gitFolder, 'HEAD'), 'utf8');
    return {
      branch: /^ref: refs\/heads\/(.+)/.exec(head)?.[1] ?? 'a detached HEAD',
      commit: await gitLine(callIn(gitFolder, environment), 'rev-parse', '-q', '--verify', 'HEAD').catch(
        () => undefined,
      ),
      packedAtMs: statsAt(join(gitFolder, 'packed-refs'))?.mtimeMs,
      operation: Object.entries(OPERATIONS).find(([name]) => existsSync(join(gitFolder, name)))?.[1],
    };
  } catch {
    return undefined;
  }
}

export function isRepacked(was: GitPosition, is: GitPosition): boolean {
  // A time that was put back is exact only to the microsecond.
  return Math.abs((was.packedAtMs ?? 0) - (is.packedAtMs ?? 0)) > 0.005;
}

export async function hasObject(gitFolder: string, name: string, environment: Environment): Promise<boolean> {
  return (
    (await gitLine(callIn(gitFolder, environment), 'rev-parse', '-q', '--verify', `${name}^{object}`).catch(
      () => name,
    )) !== undefined
  );
}

/** What has happened between the two, each in a few words. */
export function gitEvents(was: GitPosition, is: GitPosition): string[] {
  const hasEnded = was.operation && was.operation !== is.operation;
  const hasBegun = is.operation && was.operation !== is.operation;
  const hasMoved = was.branch !== is.branch || was.commit !== is.commit;
  return [
    hasEnded && `the ${was.operation} has ended`,
    hasBegun && `a ${is.operation} has begun`,
    isRepacked(was, is) && 'git has packed its refs, and may have dropped unused commits',
    hasMoved && `HEAD has moved to ${is.commit?.slice(0, 7) ?? 'no commit'} on ${is.branch}`,
  ].flatMap((event) => event || []);
}

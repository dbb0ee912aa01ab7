import { createHash } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { chmod, copyFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { currentEnvironment } from '../../config/environment.js';
import { PRIVATE_FILE } from '../../config/paths.js';
import { type GitCall, git, gitLine } from '../../system/git.js';
import { type GitState, indexCopyPath } from './format.js';

const REFLOG_NOTE = ['-m', 'panemate undo'];

const callIn = (folder: string): GitCall => ({ folder, environment: currentEnvironment() });

export async function readGitState(repository: string): Promise<GitState> {
  const call = callIn(repository);
  const [branch, commit, branches, staged] = await Promise.all([
    gitLine(call, 'symbolic-ref', '-q', 'HEAD'),
    gitLine(call, 'rev-parse', '-q', '--verify', 'HEAD'),
    git(call, 'for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads'),
    git(call, 'ls-files', '-z', '--stage', '-v'),
  ]);
  return {
    head: branch ?? commit ?? '',
    branches: Object.fromEntries(branches.split('\n').flatMap((line) => (line ? [line.split(' ')] : []))),
    staged: createHash('sha256').update(staged).digest('hex'),
  };
}

function movedBranches(a: GitState, b: GitState): string[] {
  return Object.keys({ ...a.branches, ...b.branches }).filter((name) => a.branches[name] !== b.branches[name]);
}

/** In words for the user: `HEAD`, `branch main`, `the index`. */
export function gitDifferences(a: GitState, b: GitState): string[] {
  return [
    ...(a.head === b.head ? [] : ['HEAD']),
    ...movedBranches(a, b).map((name) => `branch ${name.replace('refs/heads/', '')}`),
    ...(a.staged === b.staged ? [] : ['the index']),
  ];
}

/** What has moved since the command, of the things that an undo sets back or builds on. */
export function laterGitChanges(before: GitState, after: GitState, now: GitState): string[] {
  const concerned = [...movedBranches(before, after), before.head];
  const narrowed = (state: GitState): GitState => ({
    ...state,
    branches: Object.fromEntries(Object.entries(state.branches).filter(([name]) => concerned.includes(name))),
  });
  const notYetUndone = gitDifferences(narrowed(before), narrowed(now));
  return gitDifferences(narrowed(after), narrowed(now)).filter((part) => notYetUndone.includes(part));
}

async function indexOf(repository: string): Promise<string> {
  return resolve(repository, (await gitLine(callIn(repository), 'rev-parse', '--git-path', 'index')) ?? '');
}

/** Returns the size of the copy. */
export async function copyIndex(repository: string, level: string): Promise<number> {
  const index = await indexOf(repository);
  if (!existsSync(index)) return 0;
  const { size, atime, mtime } = await stat(index);
  await copyFile(index, indexCopyPath(level), constants.COPYFILE_FICLONE);
  await chmod(indexCopyPath(level), PRIVATE_FILE);
  // By the index's own time git knows which of its entries may be stale.
  await utimes(indexCopyPath(level), atime, mtime);
  return size;
}

/** Holds git's own lock on the index throughout, so that a busy repository stops the undo before any file changes. */
export async function restoreGitState(
  repository: string,
  level: string,
  { before, after }: { before: GitState; after: GitState },
  restoreFiles: () => Promise<void>,
): Promise<void> {
  const call = callIn(repository);
  const index = await indexOf(repository);
  const lock = `${index}.lock`;
  await writeFile(lock, '', { flag: 'wx' });
  try {
    await restoreFiles();
    const branches = movedBranches(before, after);
    for (const name of branches) {
      const commit = before.branches[name];
      if (commit) await git(call, 'update-ref', ...REFLOG_NOTE, name, commit);
    }
    const setHead = before.head.startsWith('refs/') ? ['symbolic-ref'] : ['update-ref', '--no-deref'];
    await git(call, ...setHead, ...REFLOG_NOTE, 'HEAD', before.head);
    for (const name of branches) if (!before.branches[name]) await git(call, 'update-ref', '-d', name);
    await putIndexBack(indexCopyPath(level), lock, index);
  } catch (error) {
    await rm(lock, { force: true });
    throw error;
  }
}

async function putIndexBack(copy: string, lock: string, index: string): Promise<void> {
  if (!existsSync(copy)) {
    await rm(index, { force: true });
    return rm(lock);
  }
  const [{ mode }, { atime, mtime }] = await Promise.all([stat(lock), stat(copy)]);
  await copyFile(copy, lock);
  await chmod(lock, mode);
  await utimes(lock, atime, mtime);
  await rename(lock, index);
}

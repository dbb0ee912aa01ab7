import { DEPENDS, Unknowable } from '../disk.js';
import { childOf, selfAndAncestors, statsAt } from '../scope.js';
import type { Repository } from './repository.js';

const NAMES = ['-z', '--name-only', '--no-renames', '--ignore-submodules=dirty'];

export interface Rewrite {
  /** The commit that the files come from. Without one they come from the index. */
  source?: string;
  pathspecs?: string[];
  /** Whose uncommitted changes go: nobody's, the work tree's, or also those that are staged. */
  discards: 'nothing' | 'unstaged' | 'all';
}

/** Git is asked about the present, so nothing earlier in the line may have changed its answer. */
export function requireUnchanged({ plan }: Repository, mayFollowTidying = false): void {
  if (plan.progress === 'changed' || (plan.progress === 'tidied' && !mayFollowTidying)) throw new Unknowable(DEPENDS);
}

/** Git writes tracked files anew. */
export async function rewrite(repository: Repository, { source, pathspecs = [], discards }: Rewrite): Promise<void> {
  const { plan, top } = repository;
  const limit = ['--', ...pathspecs];
  // This goes by times, as git does when it picks the files to write.
  const stale = await repository.paths('diff-files', ...NAMES, ...limit);
  const differing = source ? await repository.paths('diff-index', '--cached', ...NAMES, source, ...limit) : [];
  const everything = pathspecs.length > 0 ? limit : ['--', ':/'];
  const tagged = await repository.entries('ls-files', '-z', '-v', '--full-name', ...everything);
  const unwatched = tagged.filter((entry) => /^[a-zS]/.test(entry)).map((entry) => childOf(top, entry.slice(2)));
  const status = await repository.entries(
    'status',
    '-z',
    '--porcelain',
    '--no-renames',
    '-uno',
    '--ignore-submodules',
    ...limit,
  );
  const edited = status
    .filter((entry) => discards === 'all' || entry[1] !== ' ')
    .map((entry) => childOf(top, entry.slice(3)));
  const lost = new Set(discards === 'nothing' ? [] : edited);
  const tracked = new Set(tagged.map((entry) => childOf(top, entry.slice(2))));
  const staged = new Set(status.filter((entry) => entry[0] !== ' ').map((entry) => childOf(top, entry.slice(3))));
  for (const path of lost) plan.say('discards changes in', path);
  for (const path of differing.filter((path) => !lost.has(path) && !staged.has(path))) {
    const isUntracked = !tracked.has(path) && statsAt(path)?.isFile();
    plan.say(isUntracked && discards !== 'nothing' ? 'overwrites' : 'updates', path);
  }
  repository.saveFiles([...stale, ...differing, ...unwatched]);
}

export interface Cleaning {
  pathspecs: string[];
  ignored: 'kept' | 'too' | 'only';
  excluded: string[];
  entersFolders: boolean;
  takesRepositories: boolean;
}

/** Saves what git does not track, and returns the part of it that goes. */
export async function saveUntracked(repository: Repository, cleaning: Cleaning): Promise<string[]> {
  const { pathspecs, ignored, excluded, entersFolders, takesRepositories } = cleaning;
  const others = (...flags: string[]): Promise<string[]> =>
    repository.paths('ls-files', '-z', '--others', '--full-name', ...flags, '--', ...pathspecs);
  const rules = { kept: ['--exclude-standard'], too: [], only: ['--exclude-standard', '--ignored'] }[ignored];

  const tops = await others('--directory', ...(ignored === 'kept' ? rules : []));
  if (ignored === 'too' && entersFolders && pathspecs.length + excluded.length === 0) {
    // Whole folders go, so git need not list all that node_modules holds.
    repository.saveFiles(tops);
    return tops.filter((path) => takesRepositories || !statsAt(childOf(path, '.git')));
  }
  const files = await others(...rules, ...excluded.map((pattern) => `--exclude=${pattern}`));
  const folders = new Set(tops.filter((path) => path.endsWith('/')));
  const topOf = (path: string): string | undefined => {
    repository.plan.disk.checkTime();
    return [...selfAndAncestors(path)].find((at) => folders.has(`${at}/`));
  };
  repository.saveFiles([...tops, ...files.filter((path) => !topOf(path))]);
  return files.filter((path) => (path.endsWith('/') ? takesRepositories : entersFolders || !topOf(path)));
}

import { join } from 'node:path';
import { repositoryAtRunsProgram } from '../../../command/risk/git-programs.js';
import { operationUnderWay } from '../../../facts/repository.js';
import { FOREIGN } from '../../../facts/sources.js';
import type { Workspace } from '../../../facts/workspace.js';
import { onOneLine } from '../../../files/listing.js';
import { keptPart } from '../../../privacy/secrets/cutting.js';
import { type GitCall, gitLine, gitNames, gitPatch } from '../../../system/git.js';
import { statsAt } from '../../../system/names.js';
import { repositoryOf } from '../../../system/project.js';

/** Paths are absolute. */
export interface Changes {
  staged: string[];
  unstaged: string[];
  untracked: string[];
  /** Untracked files that nobody means to commit: keys, packages and caches. */
  leftOut: string[];
  isFirst: boolean;
}

const GIT_MS = 10_000;
const LITTER = /(?:^|\/)(?:\.DS_Store|\.pytest_cache\/.*|.*\.(?:pyc|o|swp))$/;
const MAX_DIFF_BYTES = 900;
const MAX_SHOWN_FILES = 5;
const MAX_NAMES = 12;
const MAX_LINE = 120;

const callAt = ({ root = '', cwd, environment }: Workspace): GitCall => ({
  folder: root,
  cwd,
  environment,
  deadline: performance.now() + GIT_MS,
});

/** Undefined outside a repository, amid a merge, and where a look would start a program that the repository names. */
export async function changesIn(workspace: Workspace): Promise<Changes | undefined> {
  const { root, visibility } = workspace;
  if (!root || repositoryOf(root) !== root || operationUnderWay(workspace) || repositoryAtRunsProgram(root)) return;
  const call = callAt(workspace);
  const paths = (names: string[]): string[] => names.map((name) => join(root, name));
  // A list of names alone would have each file that was only touched.
  const changed = async (...args: string[]): Promise<string[]> =>
    (await gitPatch(call, '--numstat', '-z', ...args))
      .split('\0')
      .flatMap((row) => /^\S+\t\S+\t(.+)/s.exec(row)?.[1] ?? []);
  try {
    const [staged, unstaged, others, head] = await Promise.all([
      changed('--cached'),
      changed(),
      gitNames(call, 'ls-files', '--others', '--exclude-standard'),
      gitLine(call, 'rev-parse', '--verify', '-q', 'HEAD'),
    ]);
    const isUnwanted = (name: string): boolean =>
      FOREIGN.test(name) || LITTER.test(name) || visibility.whyPrivate(join(root, name)) !== undefined;
    return {
      staged: paths(staged),
      unstaged: paths(unstaged),
      untracked: paths(others.filter((name) => !isUnwanted(name))),
      leftOut: paths(others.filter(isUnwanted)),
      isFirst: head === undefined,
    };
  } catch {
    return undefined;
  }
}

/** The changed lines of a few of the files, and the names of the rest. A private file gives only its name. */
export async function describeChanges(
  paths: readonly string[],
  isStaged: boolean,
  changes: Changes,
  workspace: Workspace,
): Promise<string> {
  const shown = changes.isFirst ? [] : paths.slice(0, MAX_SHOWN_FILES);
  const isNew = (path: string): boolean => changes.isFirst || changes.untracked.includes(path);
  const titleOf = (path: string): string =>
    `${onOneLine(workspace.nameOf(path))}${isNew(path) ? ' (new)' : statsAt(path) ? '' : ' (deleted)'}`;
  async function linesOf(path: string): Promise<string[]> {
    if (workspace.kindOf(path) !== 'file') return [];
    if (isNew(path)) return ((await workspace.linesOf(path)) ?? []).map((line) => `+${line}`);
    const patch = await gitPatch(
      callAt(workspace),
      '-U0',
      isStaged ? '--cached' : 'HEAD',
      '--',
      `:(literal)${path}`,
    ).catch(() => '');
    const hunks = patch.slice(patch.indexOf('\n@@') + 1).split(/\r?\n/);
    return patch.includes('\n@@') ? hunks.map((line) => line.replace(/^@@.*?@@ ?/, ' ').replace(/^\\.*/, '')) : [];
  }
  const parts = await Promise.all(
    shown.map(async (path) => {
      const lines = (await linesOf(path)).filter((line) => line.slice(1).trim()).slice(0, 200);
      const whole = lines.map((line) => keptPart('', line.slice(0, MAX_LINE), line.slice(MAX_LINE, 4000))).join('\n');
      const room = Math.floor(MAX_DIFF_BYTES / shown.length);
      const kept = whole.length > room ? whole.slice(0, Math.max(0, whole.lastIndexOf('\n', room))) : whole;
      return [titleOf(path), keptPart('', kept, whole.slice(kept.length))].filter(Boolean).join('\n');
    }),
  );
  const rest = paths.slice(shown.length);
  const more = rest.length > MAX_NAMES ? [`and ${rest.length - MAX_NAMES} more files`] : [];
  return [...parts, ...rest.slice(0, MAX_NAMES).map(titleOf), ...more].join('\n');
}

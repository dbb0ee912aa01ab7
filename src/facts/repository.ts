import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryAtRunsProgram } from '../command/risk/git-programs.js';
import { onOneLine } from '../files/listing.js';
import { git, gitPatch, nulSeparated } from '../system/git.js';
import { gitFoldersOf, repositoryOf } from '../system/project.js';
import type { Excerpt } from './excerpt.js';
import type { Workspace } from './workspace.js';

/** What git keeps in its folder while it waits for the user. */
const UNDER_WAY = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
] as const;
const MAX_CONFLICTS = 5;
const GIT_MS = 3000;

export function operationUnderWay({ root }: Workspace): string | undefined {
  return root && UNDER_WAY.find(([mark]) => existsSync(join(gitFoldersOf(root)[0], mark)))?.[1];
}

export async function describeOperation(workspace: Workspace): Promise<string | undefined> {
  const operation = operationUnderWay(workspace);
  if (!operation) return undefined;
  const call = { folder: workspace.cwd, environment: workspace.environment, deadline: performance.now() + GIT_MS };
  const listed = await git(call, 'ls-files', '--unmerged', '-z', '--', ':/').catch(() => undefined);
  if (listed === undefined) return `A git ${operation} is in progress.`;
  const names = [...new Set(nulSeparated(listed).map((entry) => onOneLine(entry.slice(entry.indexOf('\t') + 1))))];
  const more = names.length > MAX_CONFLICTS ? ` and ${names.length - MAX_CONFLICTS} more` : '';
  const state = names[0] ? `conflicts in ${names.slice(0, MAX_CONFLICTS).join(', ')}${more}` : 'no conflict left';
  return `A git ${operation} is in progress, with ${state}.`;
}

/** Of the functions that a failed test calls, the likeliest is one that has changed since the last commit. */
export async function changedFirst(excerpts: Excerpt[], { root, cwd, environment }: Workspace): Promise<Excerpt[]> {
  if (!root || repositoryOf(root) !== root || repositoryAtRunsProgram(root)) return excerpts;
  const call = { folder: root, cwd, environment, deadline: performance.now() + GIT_MS };
  const starts = new Map<string, number[]>();
  for (const path of new Set(excerpts.map(({ path }) => path))) {
    const patch = await gitPatch(call, '-U0', 'HEAD', '--', `:(literal)${path}`).catch(() => '');
    starts.set(
      path,
      [...patch.matchAll(/^@@ \S+ \+(\d+)/gm)].map(([, line]) => Number(line)),
    );
  }
  const isChanged = ({ path, from, to }: Excerpt): number =>
    Number(starts.get(path)?.some((line) => line > from && line <= to));
  return excerpts.toSorted((a, b) => isChanged(b) - isChanged(a));
}

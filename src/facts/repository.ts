import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onOneLine } from '../files/listing.js';
import { git, nulSeparated } from '../system/git.js';
import { gitFoldersOf } from '../system/project.js';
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

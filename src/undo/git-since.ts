import type { Environment } from '../core/shell.js';
import { readCopy } from './copies.js';
import { type Change, type FileState, sameContents } from './file-state.js';
import { gitEvents, gitFolderOf, gitFoldersIn, hasObject, isRepacked, objectStoreOf, positionOf } from './git.js';
import type { UndoRecord } from './records.js';

export interface GitSince {
  /** What has happened in the repositories that the record changed. */
  events: string[];
  /** The `.git` folders that must be left alone, each with the reason. */
  spoilt: Map<string, string>;
}

const MAX_REFS_CHECKED = 20;

/** `positions` are where the repositories stood when the record, or an earlier try to revert it, closed. */
export async function gitSince(
  changes: (Change & { now?: FileState })[],
  { folder: copies }: UndoRecord,
  positions: UndoRecord['header']['positions'],
  environment: Environment,
): Promise<GitSince> {
  const since: GitSince = { events: [], spoilt: new Map() };
  for (const gitFolder of gitFoldersIn(changes)) {
    const was = positions?.[gitFolder];
    const is = was && (await positionOf(gitFolder, environment));
    if (!was || !is) continue;
    since.events.push(...gitEvents(was, is));
    const own = changes.filter(({ path }) => gitFolderOf(path) === gitFolder);
    // A repository that the change made goes whole.
    if (!isRepacked(was, is) || own.some(({ path, before }) => path === gitFolder && !before)) continue;
    const refs = own.filter(({ path }) => path === `${gitFolder}/HEAD` || path.startsWith(`${gitFolder}/refs/`));
    // The packed file now holds other refs too, and a ref that has moved into it cannot be removed as a file.
    const isEntangled =
      own.some(({ path, after, now }) => path === `${gitFolder}/packed-refs` && !sameContents(after, now)) ||
      refs.some(({ before, after, now }) => !before && after?.kind === 'file' && !now);
    if (isEntangled) since.spoilt.set(gitFolder, 'has had its refs packed by git since');
    else if (!own.some(({ path }) => objectStoreOf(path))) {
      for (const { before } of refs.slice(0, MAX_REFS_CHECKED)) {
        const name = before?.copy && /^[\da-f]{40,64}/.exec(readCopy(copies, before).toString())?.[0];
        if (name && !(await hasObject(gitFolder, name, environment)))
          since.spoilt.set(gitFolder, 'needs a commit that git has dropped since');
      }
    }
  }
  return since;
}

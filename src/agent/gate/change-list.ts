import { dirname } from 'node:path';
import type { FileChange, ListedChange } from '../../core/rehearsal.js';
import { selfAndAncestors } from '../../system/paths.js';
import { gitFolderOf } from '../../undo/git.js';

/** A folder that comes or goes with more files than this is named in their place. */
const MAX_FILES_NAMED = 6;

/** Files, and folders with nothing listed in them. A repository's own files count as one, unless git only looked. */
export function leavesOf(changes: readonly FileChange[]): FileChange[] {
  const byPath = new Map<string, FileChange>();
  for (const change of changes) {
    const repository = gitFolderOf(change.path);
    if (!repository || repository === change.path) byPath.set(change.path, change);
    else if (!byPath.has(repository) && change.path !== `${repository}/index`)
      byPath.set(repository, { path: repository, kind: 'changed' });
  }
  const parents = new Set([...byPath.keys()].map(dirname));
  return [...byPath.values()].filter(({ path, kind }) => kind === 'changed' || !parents.has(path));
}

/** The changes as a person would name them. */
export function listChanges(changes: readonly FileChange[]): ListedChange[] {
  const kinds = new Map(changes.map(({ path, kind }) => [path, kind]));
  const groups = new Map<string, FileChange[]>();
  for (const leaf of leavesOf(changes)) {
    const above = leaf.kind === 'changed' ? [] : [...selfAndAncestors(leaf.path)];
    const top = above.findLast((path) => kinds.get(path) === leaf.kind) ?? leaf.path;
    const group = groups.get(top) ?? [];
    group.push(leaf);
    groups.set(top, group);
  }
  return [...groups].flatMap(([path, leaves]): ListedChange[] =>
    leaves[0] && leaves.length > MAX_FILES_NAMED ? [{ path, kind: leaves[0].kind, files: leaves.length }] : leaves,
  );
}

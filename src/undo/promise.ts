import type { Reach } from '../command/effects/reach.js';
import { counted, grouped, MEGABYTE, sizeInWords } from '../core/quantities.js';
import { briefPath } from '../system/paths.js';
import { objectStoreOf } from './git.js';
import type { CheckpointPlan } from './plan.js';

/** What a card says of undo. Its text holds raw file names. */
export interface UndoPromise {
  possible: boolean;
  note: string;
  /** Its copy will keep notable disk space in use. */
  isCostly: boolean;
}

export const COSTLY_BYTES = 50 * MEGABYTE;
const MAX_NAMES = 4;

export function promiseOf(plan: CheckpointPlan, { cwd, openIn }: Reach, home: string): UndoPromise {
  const folders = plan.folders.map((folder) => briefPath(folder, folder, home));
  const leftOut = plan.leftOut.map((path) => briefPath(path, cwd, home));
  const isCostly = plan.targetBytes >= COSTLY_BYTES;
  if (plan.obstacle) {
    const note = plan.isPartial
      ? `cannot be undone in full: ${plan.obstacle}. Undo covers the rest of ${listed(folders)}`
      : plan.touched.length > 0
        ? `cannot be undone in full: ${plan.obstacle}. Undo covers what the rehearsal touched`
        : `cannot be undone: ${plan.obstacle}`;
    return { possible: false, note, isCostly };
  }
  const inFolders = (path: string): boolean =>
    plan.folders.some((folder) => path.startsWith(`${folder}/`) || path === folder);
  const touched = new Set(plan.touched);
  const reachesOut = [...plan.coverage.trees, ...plan.coverage.singles].some(
    (path) => !inFolders(path) && !touched.has(path),
  );
  const where = [
    ...folders,
    ...plan.touched.map((path) => briefPath(path, cwd, home)),
    ...(reachesOut ? ['the paths that it names'] : []),
  ];
  const split = filesLinkedFromOutside(plan);
  const note = [
    'can be undone',
    folders.length + touched.size > 0 && ` in ${listed(where)}`,
    leftOut.length > 0 && `, except ${listed(leftOut)}`,
    isCostly && `, with a copy that keeps ${sizeInWords(plan.targetBytes)} of disk in use`,
    split > 0 && `; ${counted(split, 'file')} with hard links from elsewhere would come back unlinked`,
    openIn.length > 0 && '; effects elsewhere and on other machines stay',
  ];
  return { possible: true, note: note.filter(Boolean).join(''), isCostly };
}

export function listed(names: string[], most = MAX_NAMES): string {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${grouped(names.length - most + 1)} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** A file that is deleted can be linked again only to a name that the checkpoint knows. */
function filesLinkedFromOutside({ entries }: CheckpointPlan): number {
  const unseen = new Map<number, number>();
  entries.forEach(({ kind, links, inode }, path) => {
    if (kind === 'file' && links > 1 && !objectStoreOf(path)) unseen.set(inode, (unseen.get(inode) ?? links) - 1);
  });
  return [...unseen.values()].filter((count) => count > 0).length;
}

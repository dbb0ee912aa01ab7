import { grouped } from '../../core/quantities.js';
import type { FileChange, Rehearsal } from '../../core/rehearsal.js';
import { briefPath } from '../../system/paths.js';
import { type Change, sameAccess } from '../../undo/file-state.js';
import { gitFolderOf } from '../../undo/git.js';
import { type CheckpointPlan, watcherOf } from '../../undo/plan.js';
import { listed } from '../../undo/promise.js';
import { leavesOf, listChanges } from './change-list.js';

const KINDS = ['deleted', 'changed', 'created'] as const;
const MAX_NAMES = 3;

export interface Observed {
  changes: Change[];
  plan: CheckpointPlan;
  cwd: string;
  home: string;
}

/** One line on what a command really changed, and where that is not what its rehearsal did. */
export function tellChanges({ changes, plan, cwd, home }: Observed, rehearsal: Rehearsal): string {
  const rehearsed = new Set(rehearsal.status === 'skipped' ? [] : rehearsal.changes.map(({ path }) => path));
  // `sed -i` writes a file anew though nothing matched. A new time counts only where it was the point, as for `touch`.
  const real = changes.filter((change) => !hasOnlyNewTime(change) || rehearsed.has(change.path)).flatMap(asFileChange);
  const tell = (some: FileChange[]): string =>
    KINDS.flatMap((kind) => {
      const names = listChanges(some)
        .filter((change) => change.kind === kind)
        .map(({ path, files }) => briefPath(path, cwd, home) + (files ? `/ (${grouped(files)} files)` : ''));
      return names.length > 0 ? `${kind} ${listed(names, MAX_NAMES)}` : [];
    }).join('; ');
  const told =
    tell(real) || (plan.obstacle || plan.leftOut.length > 0 ? 'no file changed where undo looks' : 'no file changed');
  if (rehearsal.status !== 'ran') return told;

  // git names its objects by the time, and the checkpoint cannot speak for what it does not hold.
  const watches = watcherOf(plan);
  const comparable = (some: FileChange[]): FileChange[] =>
    leavesOf(some).filter(({ path }) => !gitFolderOf(path) && watches(path));
  // A folder that both made is no difference, though it stayed empty in one.
  const unforeseen = without(comparable(real), rehearsal.changes);
  const missing = without(comparable(rehearsal.changes), real);
  if (unforeseen.length + missing.length === 0) return `${told}, as rehearsed`;
  const differences = [
    unforeseen.length > 0 && `not in the rehearsal: ${tell(unforeseen)}`,
    missing.length > 0 && `only in the rehearsal: ${tell(missing)}`,
  ];
  return [told, ...differences.filter(Boolean)].join(' · ');
}

function hasOnlyNewTime({ before, after, keptContents }: Change): boolean {
  return keptContents === true && before !== undefined && after !== undefined && sameAccess(before, after);
}

/** A folder's time moves with whatever is in it. */
function asFileChange({ path, before, after }: Change): FileChange | [] {
  if (!before || !after) return { path, kind: after ? 'created' : 'deleted' };
  const isSameFolder = before.kind === 'folder' && after.kind === 'folder' && before.mode === after.mode;
  return isSameFolder ? [] : { path, kind: 'changed' };
}

function without(some: FileChange[], others: FileChange[]): FileChange[] {
  const kinds = new Map(others.map(({ path, kind }) => [path, kind]));
  return some.filter(({ path, kind }) => kinds.get(path) !== kind);
}

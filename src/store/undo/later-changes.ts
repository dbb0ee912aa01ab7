import { shownPath } from '../../command/effects/wording.js';
import { digestOf, inParallel, matchesCopy, sameShape, sameTime, scan } from './entries.js';
import type { Change, Entry, LevelRecord } from './format.js';
import { laterGitChanges, readGitState } from './git-state.js';

export interface Present {
  entries: Map<string, Entry>;
  /** What an undo would overwrite, by its name for the user. The value tells one state of it from the next. */
  laterChanges: Map<string, string>;
}

export async function lookAtPresent(level: string, { scope, paths, git }: LevelRecord): Promise<Present> {
  const entries = scan(scope.targets);
  const laterChanges = new Map<string, string>();
  await inParallel(paths, async (change) => {
    const now = entries.get(change.path);
    if (now && (await wouldBeLost(level, change, now))) {
      laterChanges.set(shownPath(change.path, scope.cwd), `${now.ctimeMs} ${now.size}`);
    }
  });
  if (git?.after && scope.repository) {
    const now = await readGitState(scope.repository);
    for (const part of laterGitChanges(git.before, git.after, now))
      laterChanges.set(`git: ${part}`, JSON.stringify(now));
  }
  return { entries, laterChanges };
}

async function wouldBeLost(level: string, { path, before, after }: Change, now: Entry): Promise<boolean> {
  if (before?.modeOnly) return before.mode !== after?.mode && now.mode !== after?.mode && now.mode !== before.mode;
  if (after && sameShape(after, now)) {
    if (now.kind !== 'file') return false;
    if (after.digest === undefined ? sameTime(after, now) : after.digest === (await digestOf(path))) return false;
  }
  // It may be back already, by hand or from an undo that was cut short.
  return !(before && sameShape(before, now) && (await matchesCopy(level, before, path)));
}

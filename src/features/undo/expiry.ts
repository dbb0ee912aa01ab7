import { join } from 'node:path';
import type { TurnScope } from '../../agent/scope.js';
import { statsAt } from '../../system/names.js';
import { finishBeforeExit } from '../../system/unfinished.js';

const DAY_MS = 24 * 60 * 60 * 1000;

/** Old copies are pruned after a change. This prunes them for someone who makes none, at the cost of one `stat`. */
export function expireCopies({ stateFolder, openUndo }: TurnScope): void {
  // Each use of the store takes a lock, and so moves this time.
  const usedAtMs = stateFolder && statsAt(join(stateFolder, 'undo/locks'))?.mtimeMs;
  if (!openUndo || !usedAtMs || usedAtMs > Date.now() - DAY_MS) return;
  finishBeforeExit(
    openUndo()
      .then((store) => store.prune())
      .catch(() => {}),
  );
}

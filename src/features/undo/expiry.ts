import { join } from 'node:path';
import type { Conversation } from '../../agent/conversation.js';
import { statsAt } from '../../system/names.js';
import { finishBeforeExit } from '../../system/unfinished.js';
import type { UndoStore } from '../../undo/store.js';

const DAY_MS = 24 * 60 * 60 * 1000;

/** A change prunes the copies. This lets them expire for someone who only asks questions, at the cost of one `stat`. */
export function expireCopies(
  conversation: Conversation,
  stateFolder: string,
  openUndo: () => Promise<UndoStore>,
): void {
  conversation.subscribe(({ type }) => {
    // Each use of the store takes a lock, and so moves this time.
    const usedAtMs = type === 'done' ? statsAt(join(stateFolder, 'undo/locks'))?.mtimeMs : undefined;
    if (usedAtMs === undefined || usedAtMs > Date.now() - DAY_MS) return;
    finishBeforeExit(
      openUndo()
        .then((store) => store.prune())
        .catch(() => {}),
    );
  });
}

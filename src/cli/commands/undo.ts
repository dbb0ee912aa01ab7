import { listChanges, purgeCopies, type UndoOutcome, undoOrRedo } from '../../features/undo/undo-or-redo.js';
import { printable } from '../../privacy/control-characters.js';
import type { Job } from '../../session/local-session.js';
import { EXIT, EXIT_BY_REASON } from '../exit-status.js';
import { withoutPane } from '../one-shot.js';

export interface UndoFlags {
  yes?: boolean;
  list?: boolean;
  purge?: boolean;
}

export function undo(verb: 'undo' | 'redo', { yes, list, purge }: UndoFlags): Promise<number> {
  const act: Job<UndoOutcome> = async (scope) => {
    if (list) return { reason: 'complete', message: await listChanges(scope) };
    return purge ? purgeCopies(scope) : undoOrRedo({ verb, within: 'project' }, scope);
  };
  return withoutPane({ flags: { yes, tools: '' } }, (session) =>
    session.perform(async (scope) => {
      try {
        const { reason, message } = await act(scope);
        (reason === 'complete' ? process.stdout : process.stderr).write(`${printable(message)}\n`);
        return EXIT_BY_REASON[reason];
      } catch (error) {
        if (scope.signal.aborted) return EXIT.interrupted;
        throw error;
      }
    }),
  );
}

import { undoLatest } from '../../agent/undo.js';
import { printable } from '../../privacy/control-characters.js';
import { EXIT, EXIT_BY_REASON } from '../exit-status.js';
import { withoutPane } from '../one-shot.js';

export function undo(flags: { yes?: boolean }): Promise<number> {
  return withoutPane({ ...flags, tools: '' }, (conversation) =>
    conversation.inTurn(async (scope) => {
      try {
        const { reason, message } = await undoLatest(scope);
        (reason === 'complete' ? process.stdout : process.stderr).write(`${printable(message)}\n`);
        return EXIT_BY_REASON[reason];
      } catch (error) {
        if (scope.signal.aborted) return EXIT.interrupted;
        throw error;
      }
    }),
  );
}

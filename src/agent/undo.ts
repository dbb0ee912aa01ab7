import type { DoneReason } from '../core/events.js';
import { Failure } from '../core/failure.js';
import type { Undoable } from '../store/undo/store.js';
import type { TurnScope } from './scope.js';
import { oneLine } from './wording/request.js';

const MAX_NAMES = 8;
/** How the name of an edit starts. Any other name is a command. */
export const EDIT_LABEL = 'the edit of ';

export async function latestChange({ shell, openUndo }: TurnScope): Promise<Undoable> {
  if ((await shell.place()).remote) {
    throw new Failure('failed', 'The pane is on another machine or account, where undo is off. Leave it first.');
  }
  const change = await (await openUndo?.())?.latest();
  if (!change)
    throw new Failure('failed', 'There is nothing to undo. Only a card that says "can be undone" leaves a copy.');
  return change;
}

/** Takes back the latest change. It asks only when that would overwrite something later. */
export async function undoLatest(scope: TurnScope): Promise<{ reason: DoneReason; message: string }> {
  const { desk, permissions, signal } = scope;
  const change = await latestChange(scope);
  const name = change.label.startsWith(EDIT_LABEL) ? change.label : `\`${oneLine(change.label)}\``;
  if (change.laterChanges.length > 0 && !permissions.yes) {
    const warning = `This overwrites later changes to ${listNames(change.laterChanges)}.`;
    const proposal = { kind: 'other', summary: `Undo ${name}` } as const;
    const { choice } = await desk.present(
      { proposal, risk: 'change', notes: [change.summary], warnings: [warning], choices: ['approve', 'decline'] },
      signal,
    );
    if (choice === 'unanswered')
      return {
        reason: 'needs_approval',
        message: 'Nothing was undone. With --yes, the later changes are overwritten.',
      };
    if (choice !== 'approve') return { reason: 'declined', message: 'Nothing was undone.' };
  }
  const { kept } = await change.restore();
  const stay = kept.length > 0 ? ` Kept, for the newer files in them: ${listNames(kept)}.` : '';
  return { reason: 'complete', message: `Undid ${name} (${change.summary}).${stay}` };
}

function listNames(names: string[]): string {
  const rest = names.length - MAX_NAMES;
  return names.slice(0, MAX_NAMES).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

import type { Conversation } from '../../agent/conversation.js';
import { latestChange, undoLatest } from '../../agent/undo.js';
import type { SlashCommand } from '../../core/copilot.js';

export function undoCommands(conversation: Conversation): SlashCommand[] {
  return [
    {
      name: 'undo',
      summary: 'Restore what the last command changed',
      run: () =>
        conversation.inTurn(async (scope) => {
          const { reason, message } = await undoLatest(scope);
          if (reason === 'complete')
            scope.thread.add({ message: { role: 'user', content: `[panemate: ${message}]` }, gist: [message] });
          return { text: message };
        }),
    },
    {
      name: 'diff',
      summary: 'Show what the last command changed',
      run: () =>
        conversation.inTurn(async (scope) => ({ text: await (await latestChange(scope)).diff(), format: 'diff' })),
    },
  ];
}

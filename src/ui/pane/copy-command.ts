import { Failure } from '../../core/failure.js';
import type { ConversationView } from './conversation-view.js';
import type { OwnCommand } from './slash-runner.js';

/** Resolves to where the text went, such as `the tmux buffer`. */
export type Copy = (text: string) => Promise<string>;

export function copyCommand(view: ConversationView, copy: Copy): OwnCommand {
  return {
    name: 'copy',
    argumentHint: '[command]',
    summary: 'Copy the last answer, or the last command',
    complete: () => ['answer', 'command'],
    run: async (argument) => {
      const what = argument || 'answer';
      if (what !== 'answer' && what !== 'command') {
        throw new Failure('usage', `Cannot copy “${what}”. Use /copy for the last answer, or /copy command.`);
      }
      const text = what === 'answer' ? view.reply.lastAnswer : view.lastCommand;
      if (!text) throw new Failure('failed', `There is no ${what} to copy yet.`);
      return { text: `Copied the last ${what} to ${await copy(text)}.` };
    },
  };
}

import type { Conversation } from '../../agent/conversation.js';
import { Failure } from '../../core/failure.js';
import type { SlashCommand, SlashReply } from '../../core/session.js';
import type { UndoRequest } from './undo-or-redo.js';

const load = (): Promise<typeof import('./undo-or-redo.js')> => import('./undo-or-redo.js');
const TASK = { argumentHint: '[task]', complete: (): string[] => ['task'] };

export function undoCommands(conversation: Conversation): SlashCommand[] {
  /** Stops the turn first: an undo that waited behind it could revert a newer change than the user meant. */
  const takeBackNow = (request: Omit<UndoRequest, 'within'>): Promise<SlashReply> => {
    conversation.stop();
    return conversation.inTurn(async (scope) => {
      const { reason, message } = await (await load()).undoOrRedo({ ...request, within: 'conversation' }, scope);
      const gist = message.split('\n', 1);
      if (reason === 'complete')
        scope.thread.add({ message: { role: 'user', content: `[panemate: ${message.toWellFormed()}]` }, gist });
      return { text: message, format: 'list' };
    });
  };
  return [
    {
      name: 'undo',
      ...TASK,
      summary: 'Take back the last change, or all of the last request',
      run: async (argument) => takeBackNow({ verb: 'undo', isWholeTask: isTask('undo', argument) }),
    },
    { name: 'redo', summary: 'Return what the last undo took back', run: () => takeBackNow({ verb: 'redo' }) },
    {
      name: 'diff',
      ...TASK,
      summary: 'Show the last change, or all of the last request',
      run: async (argument, { signal }) => ({
        text: await (await load()).diffOfLatest(isTask('diff', argument), conversation.scopeFor(signal)),
        format: 'diff',
      }),
    },
  ];
}

function isTask(name: string, argument: string): boolean {
  if (argument === '' || argument === 'task') return argument === 'task';
  throw new Failure(
    'usage',
    `/${name} takes only \`task\` after it, so nothing was done. Type /${name} or /${name} task.`,
  );
}

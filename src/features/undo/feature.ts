import type { Feature } from '../../agent/feature.js';
import { undoCommands } from './commands.js';
import { expireCopies } from './expiry.js';

export const undo: Feature = {
  start: ({ conversation }) => ({
    commands: undoCommands(conversation),
    onEvent: ({ type }) => type === 'done' && expireCopies(conversation.scopeFor(AbortSignal.any([]))),
  }),
};

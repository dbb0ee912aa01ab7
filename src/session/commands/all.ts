import type { Feature } from '../../agent/feature.js';
import { consentCommand } from './consent.js';
import { conversationCommands } from './conversation.js';
import { modelCommands } from './model.js';
import { resumeCommand } from './resume.js';
import { retrying } from './retry.js';

/** The /commands that are about the conversation itself. */
export const coreCommands: Feature = {
  start(context) {
    const { commands: retry, onEvent } = retrying(context.conversation);
    const commands = [
      ...conversationCommands(context),
      ...modelCommands(context),
      consentCommand(context.conversation),
      resumeCommand(context),
      ...retry,
    ];
    return { commands, onEvent };
  },
};

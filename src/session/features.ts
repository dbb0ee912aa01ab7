import type { Session } from '../agent/feature.js';
import type { SlashCommand } from '../core/session.js';
import { fileCommands } from '../features/files/commands.js';
import { memoryCommands } from '../features/memory/commands.js';
import { projectCommands } from '../features/project/commands.js';
import { undoCommands } from '../features/undo/commands.js';
import { watchCommand } from '../features/watch/command.js';
import type { Watcher } from '../features/watch/watcher.js';
import { outboundCommands } from './commands/consent.js';
import { conversationCommands } from './commands/conversation.js';
import { modelCommands } from './commands/model.js';
import { type Held, paneCommands } from './commands/panes.js';
import { chatCommands } from './commands/resume.js';
import { extensionCommands } from './extensions/commands.js';

/** In the order of /help. The pane adds those that are about the screen alone. */
export function slashCommands(session: Session, { watcher, ...held }: Held & { watcher: Watcher }): SlashCommand[] {
  const { conversation } = session;
  return [
    ...conversationCommands(conversation),
    ...undoCommands(conversation),
    ...paneCommands(conversation, held),
    watchCommand(watcher),
    ...modelCommands(session),
    ...outboundCommands(conversation),
    ...fileCommands(session),
    ...memoryCommands(session),
    ...projectCommands(session),
    ...chatCommands(session),
    ...extensionCommands(session),
  ];
}

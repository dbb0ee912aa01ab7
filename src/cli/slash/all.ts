import type { Watcher } from '../../agent/watcher.js';
import type { SlashCommand } from '../../core/copilot.js';
import { chatCommands } from './chat.js';
import { conversationCommands } from './conversation.js';
import { extensionCommands } from './extension.js';
import { fileCommands } from './file.js';
import { memoryCommands } from './memory.js';
import { modelCommands } from './model.js';
import { outboundCommands } from './outbound.js';
import { type Held, paneCommands } from './panes.js';
import { projectCommands } from './project.js';
import type { Session } from './session.js';
import { undoCommands } from './undo.js';
import { watchCommand } from './watch.js';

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

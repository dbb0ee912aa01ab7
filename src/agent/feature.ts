import type { Settings } from '../config/settings-schema.js';
import type { Environment, Shell } from '../core/shell.js';
import type { Extensions } from '../session/extensions/extensions.js';
import type { Conversation } from './conversation.js';

/** What the /commands of a pane work with. */
export interface Session {
  conversation: Conversation;
  shell: Shell;
  settings: Settings;
  environment: Environment;
  extensions: Extensions;
}

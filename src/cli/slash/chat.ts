import type { SlashCommand } from '../../core/copilot.js';
import type { Session } from './session.js';

export function chatCommands(_: Session): SlashCommand[] {
  return [];
}

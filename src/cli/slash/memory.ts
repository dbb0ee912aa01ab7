import type { SlashCommand } from '../../core/copilot.js';
import type { Session } from './session.js';

export function memoryCommands(_: Session): SlashCommand[] {
  return [];
}

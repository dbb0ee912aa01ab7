import type { SlashCommand } from '../../core/copilot.js';
import type { Session } from './session.js';

export function fileCommands(_: Session): SlashCommand[] {
  return [];
}

/** Completes what follows an `@`: whole paths, with a `/` after a folder. */
export async function completePath(_prefix: string, _: Session): Promise<string[]> {
  return [];
}

import type { Conversation } from '../agent/conversation.js';
import { stateFolder } from '../config/paths.js';
import { messageOf } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { learnToldSecrets } from '../privacy/secrets/told.js';
import { loadTypedLines, saveTypedLine } from '../store/typed-lines.js';
import { finishBeforeExit } from '../system/unfinished.js';

/** A longer one is a pasted log, which nobody types again. */
const MAX_CHARACTERS = 4000;

/** What was typed in any pane before this process began, the oldest first. */
export function earlierInput(conversation: Conversation, environment: Environment): string[] {
  const [folder, begun] = [stateFolder(environment), new Date(performance.timeOrigin).toISOString()];
  try {
    return loadTypedLines(folder).flatMap(({ time, text }) => (time < begun ? text : []));
  } catch (error) {
    const message = `Earlier requests cannot be read (${messageOf(error)}). Check the files in ${folder}.`;
    conversation.emit({ type: 'notice', message });
    return [];
  }
}

/** With its secrets withheld, and for as long as its conversation is kept. */
export function keepInput(typed: string, { vault, archive }: Conversation, environment: Environment): void {
  if (!archive?.isSaving || typed.length > MAX_CHARACTERS) return;
  learnToldSecrets(typed, vault);
  const line = { time: new Date().toISOString(), conversation: archive.conversationId, text: vault.redact(typed).text };
  // The archive tells the user of a disk that is full.
  finishBeforeExit(saveTypedLine(stateFolder(environment), line).catch(() => {}));
}

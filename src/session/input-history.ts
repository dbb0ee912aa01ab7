import type { Conversation } from '../agent/conversation.js';
import { messageOf } from '../core/failure.js';
import type { InputHistory } from '../core/session.js';
import { learnToldSecrets } from '../privacy/secrets/told.js';
import { loadTypedLines, saveTypedLine } from '../store/typed-lines.js';
import { finishBeforeExit } from '../system/unfinished.js';

/** A longer one is a pasted log, which nobody types again. */
const MAX_CHARACTERS = 4000;

/** What is typed in a pane, kept with its secrets withheld for as long as its conversation is. */
export function inputHistory(conversation: Conversation, stateFolder: string): InputHistory {
  const opened = new Date().toISOString();
  return {
    earlier() {
      try {
        return loadTypedLines(stateFolder).flatMap(({ time, text }) => (time < opened ? text : []));
      } catch (error) {
        const message = `Earlier requests cannot be read (${messageOf(error)}). Check the files in ${stateFolder}.`;
        conversation.emit({ type: 'notice', message });
        return [];
      }
    },
    keep(typed) {
      const { vault, archive } = conversation;
      if (!archive?.isSaving || typed.length > MAX_CHARACTERS) return;
      learnToldSecrets(typed, vault);
      const { text } = vault.redact(typed);
      const line = { time: new Date().toISOString(), conversation: archive.conversationId, text };
      // The archive tells the user of a disk that is full.
      finishBeforeExit(saveTypedLine(stateFolder, line).catch(() => {}));
    },
  };
}

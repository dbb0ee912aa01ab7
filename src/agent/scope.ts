import type { Settings } from '../config/settings-schema.js';
import type { CopilotEvent } from '../core/events.js';
import type { Environment, Shell } from '../core/shell.js';
import type { Exit } from '../outbound/exit.js';
import type { SecretVault } from '../privacy/secrets/vault.js';
import type { UndoStore } from '../undo/store.js';
import type { CardDesk } from './gate/card-desk.js';
import type { Permissions } from './gate/policy.js';
import type { ModelSeat } from './model-seat.js';
import type { Thread } from './thread.js';

/** The user's hold on the command that is being waited for. */
export interface WaitControls {
  handOver: AbortController;
  interrupt: AbortController;
}

/** What one turn works with. */
export interface TurnScope {
  shell: Shell;
  settings: Settings;
  vault: SecretVault;
  /** Absent where no copies are kept. */
  openUndo?(): Promise<UndoStore>;
  /** Whose the changes are: the conversation's id, and one for the request. */
  origin: { conversation?: string; task?: string };
  /** Absent where nothing is saved. */
  stateFolder?: string;
  /** Leads to the user's own folders. Absent where nothing of theirs may be read. */
  environment?: Environment;
  thread: Thread;
  models: ModelSeat;
  exit: Exit;
  desk: CardDesk;
  /** Live: the mode can change while a card is open. */
  permissions: Permissions;
  /** The baseline that `eval` compares with: no retries, pre-flight or code blocks. */
  raw: boolean;
  signal: AbortSignal;
  emit(event: CopilotEvent): void;
  /** Fresh controls for a command that is about to run. */
  startWait(): WaitControls;
}

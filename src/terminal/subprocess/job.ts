import { setTimeout as delay } from 'node:timers/promises';
import { sendSignal } from '../../system/process-table.js';

export interface JobSpec {
  /** The program and its arguments. */
  words: string[];
  environment: Record<string, string>;
  /** An sh command that reports `$status`, to be run when the program has ended. */
  reportEnd: string;
  onBytes(bytes: Buffer): void;
}

/** A program under a small sh supervisor, which leads its process group and outlives the signals sent to it. */
export interface Job {
  group: number;
  /** Settles if the supervisor ends. It only matters when the supervisor was killed before its report. */
  exited: Promise<void>;
  interrupt(): void;
  /** Lets go of the terminal and the streams. What the program left in the background goes on. */
  release(): void;
}

/** Unlike an ignored signal, a caught one has its usual effect on children. */
export const OUTLIVE_SIGNALS = 'trap : INT TERM QUIT';

const GRACE_MS = 1000;
const GRACE_STEP_MS = 20;

/** Gives each process a moment to remove its lock files. Nothing announces a group's end, so this has to look. */
export async function endGroup(group: number): Promise<void> {
  sendSignal(-group, 'SIGTERM');
  for (let waited = 0; waited < GRACE_MS; waited += GRACE_STEP_MS) {
    await delay(GRACE_STEP_MS);
    if (!sendSignal(-group, 0)) return;
  }
  sendSignal(-group, 'SIGKILL');
}

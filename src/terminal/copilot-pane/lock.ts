import { setTimeout as pause } from 'node:timers/promises';
import { Failure } from '../../core/failure.js';
import type { Tmux } from '../tmux.js';
import { isRunning } from './is-running.js';
import { type Survey, survey } from './panes.js';

const LOCK = '@panemate_lock';
const PATIENCE_MS = 10_000;
const RETRY_MS = 20;

/** Lets one opener at a time look at the panes and change them. tmux's own lock would outlive a killed holder. */
export async function withPanesLocked<Result>(
  tmux: Tmux,
  name: string | undefined,
  change: (found: Survey) => Promise<Result>,
): Promise<Result> {
  const self = String(process.pid);
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const found = await survey(tmux, name, [['set-option', '-soq', LOCK, self]]);
    const holder = found.pane.lock;
    if (holder === self) return change(found).finally(() => unlock(tmux, self).catch(() => {}));
    if (Date.now() > deadline) {
      throw new Failure(
        'failed',
        `Another panemate (process ${holder}) is stuck opening a pane. End it and try again.`,
      );
    }
    await (isRunning(holder) ? pause(RETRY_MS) : unlock(tmux, holder));
  }
}

function unlock(tmux: Tmux, holder: string): Promise<string> {
  return tmux.run(['if-shell', '-F', `#{==:#{${LOCK}},${holder}}`, `set-option -su ${LOCK}`]);
}

import { setTimeout as pause } from 'node:timers/promises';
import { Failure } from '../../core/failure.js';
import { isAlive, stampOf } from '../../system/liveness.js';
import type { Tmux } from '../tmux.js';
import { type PaneLayout, survey } from './panes.js';

const LOCK = '@panemate_lock';
const PATIENCE_MS = 10_000;
/** shell/start/first-copilot.sh holds it for two tmux calls, and can give only its pid, which may have been reused. */
const BARE_PID_MS = 5000;
const RETRY_MS = 20;

/**
 * Lets one opener at a time look at the panes and change them. It is an option of the tmux server, where a shell script
 * can take it too. tmux's own lock would outlive a killed holder.
 */
export async function withPanesLocked<Result>(
  tmux: Tmux,
  name: string | undefined,
  change: (found: PaneLayout) => Promise<Result>,
): Promise<Result> {
  const self = stampOf(process.pid) ?? String(process.pid);
  const start = Date.now();
  for (;;) {
    const found = await survey(tmux, name, [['set-option', '-soq', LOCK, self]]);
    const holder = found.pane.lock;
    if (holder === self) return change(found).finally(() => unlock(tmux, self).catch(() => {}));
    if (Date.now() - start > PATIENCE_MS) {
      throw new Failure(
        'failed',
        `Another panemate (process ${Number.parseInt(holder, 10)}) is stuck opening a pane. End it and try again.`,
      );
    }
    const isHeld = isAlive(holder) || (stampOf(Number(holder)) !== undefined && Date.now() - start < BARE_PID_MS);
    await (isHeld ? pause(RETRY_MS) : unlock(tmux, holder));
  }
}

function unlock(tmux: Tmux, holder: string): Promise<string> {
  return tmux.run(['if-shell', '-F', `#{==:#{${LOCK}},${holder}}`, `set-option -su ${LOCK}`]);
}

import type { CommandRecord, Environment } from '../../core/shell.js';
import type { Tmux } from '../tmux.js';
import { backlogOf, SCROLLBACK_ROWS } from './hooks/backlog.js';
import { findRecords } from './hooks/records.js';
import { recordsOfPane } from './hooks/tracker.js';
import { Pane } from './pane.js';
import { ancestors } from './sight/processes.js';

/** The last command that ended in a pane's hooked shell, with what the screen shows of it. Attaches nothing. */
export async function lastCommandOfPane(tmux: Tmux, paneId: string): Promise<CommandRecord | undefined> {
  const pane = await Pane.find(tmux, paneId);
  const [records, screen] = await Promise.all([recordsOfPane(pane), pane.text(SCROLLBACK_ROWS)]);
  return backlogOf(records, screen, 1)[0];
}

/** The last command of the hooked shell that started this process. It needs no tmux, and so has no output. */
export async function lastCommandOfCaller(environment: Environment): Promise<CommandRecord | undefined> {
  for (const pid of await ancestors()) {
    const records = findRecords(pid, environment);
    if (records.length > 0) return backlogOf(records, '', 1)[0];
  }
  return undefined;
}

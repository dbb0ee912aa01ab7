import type { CommandRecord } from '../../core/shell.js';
import type { Caller } from '../caller.js';
import { Tmux } from '../tmux.js';
import { backlogOf, SCROLLBACK_ROWS } from './hooks/backlog.js';
import { findRecords } from './hooks/records.js';
import { recordsOfPane } from './hooks/tracker.js';
import { ancestors } from './observe/processes.js';
import { Pane } from './pane.js';

/** The last command that ended in a pane's hooked shell, with what the screen shows of it. Attaches nothing. */
export async function lastCommandOfPane(tmux: Tmux, paneId: string): Promise<CommandRecord | undefined> {
  const pane = await Pane.find(tmux, paneId);
  const [records, screen] = await Promise.all([recordsOfPane(pane), pane.text(SCROLLBACK_ROWS)]);
  return backlogOf(records, screen, 1)[0];
}

/**
 * The last command of the hooked shell that started this process. Outside tmux it has no output. With `back`,
 * one that many before it, or the oldest.
 */
export async function lastCommandOfCaller({ facts, last, line }: Caller, back = 0): Promise<CommandRecord | undefined> {
  const { cwd, environment } = facts;
  if (last) return { ...last, cwd, output: '', outputSeen: 'missing' };
  // bash erases its prompt while a key's command runs.
  const showsPrompt = line === undefined || facts.program !== 'bash';
  const tmux = new Tmux(environment);
  const paneId = environment.TMUX && environment.TMUX_PANE;
  const capture = ['capture-pane', '-pJ', '-S', String(-SCROLLBACK_ROWS), '-t'];
  const screen = paneId ? tmux.run([...capture, paneId]).catch(() => '') : '';
  for (const pid of await ancestors()) {
    const records = findRecords(pid, environment);
    if (records.length > 0) return backlogOf(records, (await screen).replace(/\n\s*$/, ''), back + 1, showsPrompt)[0];
  }
  return paneId && (await screen) ? lastCommandOfPane(tmux, paneId) : undefined;
}

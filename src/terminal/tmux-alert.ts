import { ringBell } from './pane/observe/tty.js';
import type { PaneSet } from './pane/pane-set.js';

/** Before 3.6, tmux draws no pane while a message is up, so it cannot stay. */
const BRIEF_MS = '4000';

interface Client {
  name: string;
  window: string;
  hasFocus: boolean;
  isControl: boolean;
}

async function rowsOf({ tmux }: PaneSet, command: string[], variables: string[]): Promise<string[][]> {
  const format = variables.map((name) => `#{${name}}`).join('\t');
  const listed = await tmux.run([...command, '-F', format]).catch(() => '');
  return listed.split('\n').flatMap((row) => (row ? [row.split('\t')] : []));
}

/** Less those through which panemate itself reads a pane. */
async function clientsOf(panes: PaneSet): Promise<Client[]> {
  const rows = await rowsOf(panes, ['list-clients'], ['client_name', 'window_id', 'client_flags', 'focus-events']);
  return rows.flatMap(([name = '', window = '', flags = '', reportsFocus]) => {
    const isControl = flags.includes('control-mode');
    const hasFocus = flags.includes('focused') || reportsFocus !== '1' || isControl;
    return isControl && flags.includes('ignore-size') ? [] : { name, window, hasFocus, isControl };
  });
}

/** Whether a terminal that has the focus shows the copilot. One that runs outside this server is taken to be seen. */
export async function isInSight(panes: PaneSet): Promise<boolean> {
  const variables = ['@panemate_target', 'window_id', 'window_zoomed_flag', 'pane_active'];
  const [all, clients] = await Promise.all([rowsOf(panes, ['list-panes', '-a'], variables), clientsOf(panes)]);
  const [, window, isZoomed, isActive] = all.find(([target]) => target === panes.target.id) ?? [];
  if (!window) return true;
  return (
    (isZoomed !== '1' || isActive === '1') && clients.some((client) => client.window === window && client.hasFocus)
  );
}

/** A message in each client's status line, and a bell, for which tmux flags the window. No option is set. */
export async function alertInTmux(headline: string, panes: PaneSet): Promise<void> {
  const { tmux, target } = panes;
  const [all, clients] = await Promise.all([
    rowsOf(panes, ['list-panes', '-a'], ['pane_id', 'pane_tty']),
    clientsOf(panes),
  ]);
  // The target's, since a hidden copilot is in a session that nobody sees.
  ringBell(all.find(([id]) => id === target.id)?.[1] ?? '');
  const message = `panemate: ${headline}, in #S:#I`;
  const show = (...flags: string[]): Promise<unknown> =>
    tmux.run(['display-message', '-t', target.id, ...flags, message]);
  for (const { name } of clients.filter(({ isControl }) => !isControl)) {
    // 3.2 refuses a client's name, and picks the one that was last used.
    await show('-c', name, '-C', '-d', '0')
      .catch(() => show('-c', name, '-d', BRIEF_MS))
      .catch(() => show('-d', BRIEF_MS))
      .catch(() => {});
  }
}

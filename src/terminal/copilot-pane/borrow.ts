import { createInterface } from 'node:readline';
import type { Loan } from '../../core/model.js';
import type { Environment } from '../../core/shell.js';
import { Tmux } from '../tmux.js';
import { BORROW, visit } from './mailbox.js';

/** A copilot that is stopped or hung must not hold up the prompt. */
const PATIENCE_MS = 500;

/** What the model has cached for the copilot of this window, if there is one. The loan lasts until this process ends. */
export async function borrowPrompt(environment: Environment): Promise<Loan | undefined> {
  const args = ['list-panes', '-t', environment.TMUX_PANE ?? '', '-F', '#{@panemate_driver}'];
  const [address = ''] = (await new Tmux(environment).run(args)).match(/\S+/) ?? [];
  const socket = await visit(address);
  if (!socket) return undefined;
  socket.setTimeout(PATIENCE_MS, () => socket.destroy()).write(BORROW);
  const line = await new Promise<string>((resolve) => {
    createInterface({ input: socket })
      .once('line', resolve)
      .on('error', () => {});
    socket.once('close', () => resolve(''));
  });
  socket.setTimeout(0).unref();
  return line ? JSON.parse(line) : undefined;
}

import { ringBell } from '../observe/tty.js';
import type { Pane } from '../pane.js';

/** Takes the user to a pane that waits for them, and back. */
export class FocusSwitcher {
  private readonly pane: Pane;
  private cameFrom: Promise<string | undefined> | undefined;

  constructor(pane: Pane) {
    this.pane = pane;
  }

  async draw(): Promise<void> {
    const { pane } = this;
    const before = await this.cameFrom;
    this.cameFrom = pane
      .attempt(pane.display('#{P:,#{pane_id}}'), ['select-pane', '-t', pane.id])
      .then((active) => (active === pane.id ? before : active));
    await Promise.all([this.cameFrom, ringIfAway(pane)]);
  }

  /** Not before the command ends: between two tries, a password would be typed into the copilot. */
  async release(): Promise<void> {
    const from = await this.cameFrom;
    if (!from) return;
    await this.pane.attempt(['if-shell', '-F', '-t', this.pane.id, '#{pane_active}', `select-pane -t '${from}'`]);
  }
}

export async function ringIfAway(pane: Pane): Promise<void> {
  const watchers = await pane.attempt(pane.display('#{window_active_clients}'));
  if (watchers === '0') ringBell(pane.tty);
}

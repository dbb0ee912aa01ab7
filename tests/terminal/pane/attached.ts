import { expect, onTestFinished } from 'vitest';
import { attachPane } from '../../../src/terminal/pane/pane-shell.js';
import { Tmux } from '../../../src/terminal/tmux.js';
import { startShell } from '../../support/shells.js';

export async function attachTo(tmux, paneId = tmux.first.id) {
  const shell = await attachPane(new Tmux(tmux.env), paneId);
  onTestFinished(() => shell.detach());

  /** Approves a command for `place`, or for where the pane is now, and does not wait for it. */
  async function start(command, { place, scratch } = {}) {
    const handOver = new AbortController();
    const interrupt = new AbortController();
    const waits = [];
    const outcome = shell.run(command, {
      place: place ?? (await shell.place()),
      scratch,
      signal: handOver.signal,
      interrupt: interrupt.signal,
      onWait: (wait) => waits.push(wait),
    });
    const waitsFor = (wait) => expect.poll(() => waits.at(-1)).toBe(wait);
    return { outcome, waits, waitsFor, handOver: () => handOver.abort(), interrupt: () => interrupt.abort() };
  }
  const run = async (command, options) => (await start(command, options)).outcome;
  const commands = async () => (await shell.takeActivity()).flatMap((activity) => activity.commands);
  const reaches = (place) => expect.poll(() => shell.place()).toMatchObject(place);
  return { tmux, pane: tmux.pane(paneId), home: tmux.home, shell, start, run, commands, reaches };
}

export async function attached(program, options) {
  return attachTo(await startShell(program, options));
}

export const finished = (output, exitCode = 0) => ({ state: 'finished', exitCode, output });
export const lastLine = (pane) => pane.screen().trimEnd().split('\n').at(-1);

// A driver with no screen. It runs each line of its input in the pane, and prints the outcome and its peak memory.
import { createInterface } from 'node:readline';
import { attachPane } from '../../../src/terminal/pane/pane-shell.js';
import { Tmux } from '../../../src/terminal/tmux.js';

const shell = await attachPane(new Tmux(process.env), process.env.TMUX_PANE);
const { signal } = new AbortController();
createInterface({ input: process.stdin }).on('line', async (command) => {
  const outcome = await shell.run(command, { place: await shell.place(), signal, interrupt: signal, onWait() {} });
  console.log(JSON.stringify({ ...outcome, peakKb: process.resourceUsage().maxRSS }));
});

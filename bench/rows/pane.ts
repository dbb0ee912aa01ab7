import { open } from 'node:fs/promises';
import { againstNode, type Bench, type Figure, interleaved } from '../report.js';
import { makeFifo } from '../rig/fifo.js';
import { bareNode, newHome, SETTINGS } from '../rig/home.js';
import { endReply, proposal, scriptedOllama } from '../rig/server.js';
import { Terminal } from '../rig/terminal.js';
import { within } from '../rig/wait.js';

export async function key({ runs = 15 }: Bench): Promise<Figure[]> {
  const home = newHome({}, (await scriptedOllama()).env);
  const terminal = await Terminal.start(home);
  await terminal.enter('ls');
  async function opened(): Promise<number> {
    const took = await terminal.openCopilot();
    await terminal.settle();
    await terminal.quitCopilot();
    return took;
  }
  const { node, pane } = await interleaved({ node: () => bareNode(home), pane: opened }, runs);
  return [againstNode('tmux key to a new pane that takes input', pane, node, 5)];
}

export async function paneSteps({ runs = 15 }: Bench): Promise<Figure[]> {
  const { env, chats } = await scriptedOllama();
  const home = newHome({ [SETTINGS]: 'commands.allow = ["cat gate"]' }, env);
  const gate = makeFifo(home, 'gate');
  const terminal = await Terminal.start(home);
  await terminal.openCopilot();

  async function send(): Promise<number> {
    terminal.type('what is behind the gate?');
    await terminal.settle();
    return terminal.type('\r');
  }
  async function lastRequest(since: number): Promise<number> {
    const { at, response } = await chats.next();
    endReply(response, { content: 'Nothing.' });
    await terminal.settle();
    return at - since;
  }
  async function afterCommand(): Promise<number> {
    await send();
    endReply((await chats.next()).response, proposal('cat gate'));
    // Opening returns once `cat` runs, and closing ends it.
    const writer = await within(open(gate, 'w'), () => 'the command to run.');
    await writer.write('open\n');
    await terminal.settle();
    const endedAt = performance.now();
    await writer.close();
    return lastRequest(endedAt);
  }
  const trials = { node: () => bareNode(home), enter: async () => lastRequest(await send()), command: afterCommand };
  const { node, enter, command } = await interleaved(trials, runs);
  return [
    againstNode('In the pane, Enter to request', enter, node, 1),
    againstNode('In the pane, command end to next request', command, node, 1),
  ];
}

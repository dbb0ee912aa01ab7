import { spawn } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { type Figure, rounded } from '../report.js';
import { afterRow } from '../rig/clean-up.js';
import { newHome } from '../rig/home.js';
import { residentMegabytes } from '../rig/process.js';
import { endReply, scriptedOllama } from '../rig/server.js';
import { Terminal } from '../rig/terminal.js';

const REST_MS = 4000;
const WATCH_MS = 15_000;

/** Adds a byte to a file for each callback that Node runs. The kernel's counts would take V8's own tidying for polling. */
const COUNTER = `
  const { openSync, writeSync } = require('node:fs');
  const file = openSync(__dirname + '/callbacks', 'a');
  require('node:async_hooks').createHook({ before: () => writeSync(file, '.') }).enable();`;

export async function idle(): Promise<Figure[]> {
  const { env, chats } = await scriptedOllama();
  const home = newHome({ 'counter.cjs': COUNTER }, env);
  const bare = spawn(process.execPath, ['-e', 'process.stdin.resume()'], { env: home.env });
  afterRow(() => bare.kill());
  const NODE_OPTIONS = `--require ${join(home.folder, 'counter.cjs')}`;
  const terminal = await Terminal.start({ ...home, env: { ...home.env, NODE_OPTIONS } });
  await terminal.openCopilot();
  await terminal.settle();
  terminal.type('how do I list files?\r');
  endReply((await chats.next()).response, { content: 'Try `ls -l`.' });

  const callbacks = (): number => statSync(join(home.folder, 'callbacks')).size;
  await pause(REST_MS);
  const before = callbacks();
  await pause(WATCH_MS);
  const [driver, node] = [residentMegabytes(terminal.driverPid), residentMegabytes(bare.pid ?? 0)];
  const memory = `${rounded(driver)} MB; bare Node ${rounded(node)} MB`;
  const watched = `in ${WATCH_MS / 1000} s, after ${rounded(before)} for its start and one turn`;
  return [
    { what: 'Idle driver, memory', measured: memory, result: driver / node, limit: 2.2, unit: '×' },
    { what: 'Idle driver, callbacks run', measured: watched, result: callbacks() - before, limit: 0, unit: '' },
  ];
}

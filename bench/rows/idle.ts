import { spawn } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';
import { type Figure, rounded } from '../report.js';
import { afterRow } from '../rig/clean-up.js';
import { newHome } from '../rig/home.js';
import { HAS_PROC, residentMegabytes, sleeps } from '../rig/process.js';
import { endReply, scriptedOllama } from '../rig/server.js';
import { Terminal } from '../rig/terminal.js';

/** V8 tidies its heap once, some 8 s after the last work. */
const REST_MS = 12_000;
const WATCH_MS = 10_000;

export async function idle(): Promise<Figure[]> {
  const { env, chats } = await scriptedOllama();
  const home = newHome({}, env);
  const bare = spawn(process.execPath, ['-e', 'process.stdin.resume()'], { env: home.env });
  afterRow(() => bare.kill());
  const terminal = await Terminal.start(home);
  await terminal.openCopilot();
  await terminal.settle();
  terminal.type('how do I list files?\r');
  endReply((await chats.next()).response, { content: 'Try `ls -l`.' });
  const pid = terminal.driverPid;
  await pause(REST_MS);
  const before = HAS_PROC ? sleeps(pid) : 0;
  await pause(WATCH_MS);

  const [driver, node] = [residentMegabytes(pid), residentMegabytes(bare.pid ?? 0)];
  const measured = `${rounded(driver)} MB; bare Node ${rounded(node)} MB`;
  const memory = { what: 'Idle driver, memory', measured, result: driver / node, limit: 2.2, unit: '×' };
  if (!HAS_PROC) return [memory];
  const result = sleeps(pid) - before;
  return [memory, { what: 'Idle driver, wake-ups', measured: `in ${WATCH_MS / 1000} s`, result, limit: 0, unit: '' }];
}

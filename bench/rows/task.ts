import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { type Bench, type Figure, ms, Skipped } from '../report.js';
import { confinement } from '../rig/confined.js';
import { type Files, newHome, which } from '../rig/home.js';
import { RealOllama } from '../rig/real-ollama.js';
import { type ChatBody, isWarmUp, serve } from '../rig/server.js';
import { Terminal } from '../rig/terminal.js';

const TASK = 'make a folder named backup, copy notes.txt into it, then gzip the copy';
const LEAVES = ['notes.txt', 'backup/notes.txt.gz'];
/** Longer than any pause of a contender between its steps. */
const QUIET_MS = 7000;
const LONGEST_MS = 300_000;

interface Contender {
  programs: string[];
  files(url: string): Files;
  /** Brings it to the point where it takes a request. */
  open(terminal: Terminal): Promise<unknown>;
}

export async function threeSteps(bench: Bench): Promise<Figure[]> {
  const ollama = await RealOllama.find(bench);
  const tmuxai = which('tmuxai');
  if (!tmuxai) throw new Skipped('tmuxai is not on the PATH.');
  const own = await timeTask(ollama, { programs: [], files: () => ({}), open: (terminal) => terminal.openCopilot() });
  const peer = await timeTask(ollama, {
    programs: [tmuxai],
    files(url) {
      const local = { provider: 'openrouter', model: ollama.model, api_key: 'none', base_url: `${url}/v1` };
      // JSON is YAML too.
      return { '.config/tmuxai/config.yaml': JSON.stringify({ default_model: 'local', models: { local } }) };
    },
    async open(terminal) {
      terminal.type(`${tmuxai} --yolo\r`);
      await terminal.shows('»');
    },
  });
  if (!own.isDone) throw new Error('panemate did not finish the task.');
  const measured = `${ms(own.took)}; TmuxAI ${ms(peer.took)}${peer.isDone ? '' : ', and it did not finish'}`;
  return [
    { what: 'A task of three steps, against TmuxAI', measured, result: own.took / peer.took, limit: 0.33, unit: '×' },
  ];
}

/** From Enter until the files are right and the last reply has ended. Every card is approved at once. */
async function timeTask(ollama: RealOllama, contender: Contender): Promise<{ took: number; isDone: boolean }> {
  const clock = { open: 0, lastEnd: 0, primingMs: 0, isPrimed: false };
  const url = await serve(async ({ method, url: path = '' }, text, response) => {
    if (!/^\/(?:api\/(?:chat|show|ps|tags|version)|v1\/chat\/completions)$/.test(path))
      return void response.writeHead(403).end();
    if (!path.includes('chat')) return ollama.relay(method, path, text, response);
    clock.open++;
    response.on('close', () => Object.assign(clock, { open: clock.open - 1, lastEnd: performance.now() }));
    const body: ChatBody = JSON.parse(text);
    // A peer gets what the pane's warm-up gives panemate: a loaded model that has read the system prompt.
    if (!clock.isPrimed && !isWarmUp(body)) {
      const from = performance.now();
      await ollama.prime(body);
      clock.primingMs = performance.now() - from;
    }
    clock.isPrimed = true;
    ollama.relay(method, path, text, response);
  });
  const files = { 'notes.txt': 'milk\n', ...contender.files(url) };
  const home = newHome(files, { OLLAMA_HOST: url, PANEMATE_MODEL: ollama.model });
  const terminal = await Terminal.start(home, 'bash', { inside: await confinement(home, url, contender.programs) });
  await contender.open(terminal);
  do await pause(1000);
  while (clock.open > 0);

  terminal.type(TASK);
  await terminal.settle();
  const startedAt = terminal.type('\r');
  const isRight = (): boolean => LEAVES.every((name) => existsSync(join(home.folder, name)));
  let actedAt = startedAt;
  for (let wasRight = false; performance.now() - startedAt - clock.primingMs < LONGEST_MS; await pause(100)) {
    const hasCard = terminal.tmux('capture-pane', '-p').includes('[n] no');
    if (hasCard) terminal.type('y\r');
    if (hasCard || (!wasRight && isRight()) || clock.open > 0) actedAt = performance.now();
    if (hasCard) await terminal.settle();
    wasRight = isRight();
    if (performance.now() - Math.max(actedAt, clock.lastEnd) > QUIET_MS) break;
  }
  terminal.close();
  return { took: Math.max(actedAt, clock.lastEnd) - startedAt - clock.primingMs, isDone: isRight() };
}

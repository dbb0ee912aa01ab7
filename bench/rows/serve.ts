import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { againstNode, type Bench, type Figure, interleaved, rounded } from '../report.js';
import { afterRow } from '../rig/clean-up.js';
import { bareNode, type Home, newHome, PANEMATE, run } from '../rig/home.js';
import { residentMegabytes } from '../rig/process.js';
import { endReply, nextChat, scriptedOllama, writeChunk } from '../rig/server.js';
import { Terminal } from '../rig/terminal.js';
import { Arrivals, within } from '../rig/wait.js';

const TOKEN = 'token-of-the-benchmark';
const [SESSIONS, EVENTS, TURNS] = [50, 10_000, 5];
/** As between a model's tokens, so that the server is woken for each. */
const PAUSE_MS = 20;

interface Client {
  send(text: string): Promise<unknown>;
  /** When each piece of text came. */
  pieces: Arrivals<number>;
  /** How many events had come by the end of each turn. */
  ends: Arrivals<number>;
}

async function startServer(home: Home): Promise<{ pid: number; openClient(): Promise<Client> }> {
  const [program = '', ...args] = [...PANEMATE, 'serve', '--port', '0'];
  const env = { ...home.env, PANEMATE_SERVE_TOKEN: TOKEN };
  const child = spawn(program, args, { cwd: home.folder, env, stdio: ['ignore', 'pipe', 'inherit'] });
  afterRow(() => child.kill() && once(child, 'exit'));
  const [printed] = await within(once(child.stdout, 'data'), () => 'the server to start.');
  const url = /http:\/\/[\d.:]+/.exec(String(printed))?.[0];

  async function call(method: string, path: string, body?: object): Promise<IncomingMessage> {
    const headers = { authorization: `Bearer ${TOKEN}` };
    const [response] = await once(
      request(`${url}/api${path}`, { method, headers }).end(JSON.stringify(body)),
      'response',
    );
    if (response.statusCode !== 200) throw new Error(`${path} was refused: ${await response.toArray()}`);
    return response;
  }

  async function openClient(): Promise<Client> {
    const { id } = JSON.parse((await (await call('POST', '/sessions')).toArray()).join(''));
    const [pieces, ends] = [new Arrivals<number>('a piece of text'), new Arrivals<number>('a turn to end')];
    let count = 0;
    const lines = createInterface(await call('GET', `/sessions/${id}/events`)).on('error', () => {});
    lines.on('line', (line) => {
      if (line.startsWith('data:')) count++;
      if (line.includes('"type":"text"')) pieces.add(performance.now());
      if (line.includes('"type":"done"')) ends.add(count);
    });
    return { pieces, ends, send: async (text) => (await call('POST', `/sessions/${id}/messages`, { text })).toArray() };
  }
  return { pid: child.pid ?? 0, openClient };
}

export async function eventDelay({ runs = 101 }: Bench): Promise<Figure[]> {
  const { env, chats } = await scriptedOllama();
  const home = newHome({}, env);
  const { send, pieces } = await (await startServer(home)).openClient();
  await send('go');
  const { response } = await chats.next();
  let written = 0;
  async function delay(): Promise<number> {
    await pause(PAUSE_MS);
    pieces.clear();
    const sentAt = performance.now();
    writeChunk(response, { content: `Word number ${written++} here, ` });
    return (await pieces.next()) - sentAt;
  }
  const { node, event } = await interleaved({ node: () => bareNode(home), event: delay }, runs, { warmUps: 5 });
  return [againstNode("`serve`, a model's token to a client", event, node, 0.1)];
}

export async function manySessions(): Promise<Figure[]> {
  const { env, chats } = await scriptedOllama();
  const { pid, openClient } = await startServer(newHome({}, env));
  let [events, most] = [0, 0];
  for (let session = 0; session < SESSIONS; session++) {
    const { send, pieces, ends } = await openClient();
    let count = 0;
    for (let turn = 0; count < EVENTS; turn++) {
      if (turn > TURNS) throw new Error(`${turn} turns gave only ${count} events.`);
      await send('go on');
      const { response } = await chats.next();
      for (let word = 0; word < EVENTS / TURNS; word++)
        writeChunk(response, { content: ` w${Math.random().toString(36).slice(2, 7)}` });
      endReply(response);
      count = await ends.next();
      pieces.clear();
    }
    events += count;
    most = Math.max(most, residentMegabytes(pid));
  }
  const what = `\`serve\`, memory for ${SESSIONS} sessions of ${rounded(EVENTS)} events`;
  const measured = `the most that was resident; ${rounded(events)} events, each session with a client`;
  return [{ what, measured, result: most, limit: 300, unit: 'MB' }];
}

/** Notes each file that is read whole, as the bundle's chunks are. */
const SPY = `
  const fs = require('node:fs');
  const { readFileSync } = fs;
  fs.readFileSync = (path, ...rest) => {
    if (/dist.*cjs$/.test(path)) fs.appendFileSync(__dirname + '/loaded', path + '\\n');
    return readFileSync(path, ...rest);
  };`;
/** Words that only the server's own code and its router have. */
const SERVER_CODE = /require-trusted-types-for|SmartRouter/;

/** The rows `start` and `key` have the times, in which a chunk more or less would be lost. */
export async function serverAtStart(): Promise<Figure[]> {
  const { env, chats } = await scriptedOllama();
  const plain = newHome({ 'spy.cjs': SPY }, env);
  const home = { ...plain, env: { ...plain.env, NODE_OPTIONS: `--require ${join(plain.folder, 'spy.cjs')}` } };
  const loaded = (): { all: number; servers: number } => {
    const paths = [...new Set(readFileSync(join(home.folder, 'loaded'), 'utf8').trim().split('\n'))];
    return { all: paths.length, servers: paths.filter((path) => SERVER_CODE.test(readFileSync(path, 'utf8'))).length };
  };
  const running = run([...PANEMATE, 'ask', 'what fills this disk?'], home);
  endReply((await nextChat(chats, running)).response, { content: 'Logs.' });
  await running;
  await (await Terminal.start(home)).openCopilot();
  const { all, servers } = loaded();
  await startServer(home);
  if (loaded().servers === 0) throw new Error("The server's chunks were not recognised.");
  const what = 'Chunks of the server that `ask` and the pane load';
  return [{ what, measured: `of ${all} chunks`, result: servers, limit: 0, unit: '' }];
}

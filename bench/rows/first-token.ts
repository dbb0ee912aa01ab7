import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '../../src/core/failure.js';
import { type Bench, type Figure, interleaved, ms, notice, type Trial } from '../report.js';
import { newHome, run, SETTINGS, writeFiles } from '../rig/home.js';
import { installedPeers, type Peer } from '../rig/peers.js';
import { RealOllama, userSays } from '../rig/real-ollama.js';
import type { ChatBody } from '../rig/server.js';
import { Terminal } from '../rig/terminal.js';
import { type FirstToken, TokenWatch } from '../rig/token-watch.js';

const QUESTION = 'why did that fail, and how do I fix it?';
const TYPING_MS = 5000;
const READING_MS = 4000;
const SAMPLE_LINES = 12;
/** Left in the window for the longest fixed prompt, which is shell-sage's. */
const RESERVED_TOKENS = 2400;

interface Course {
  ollama: RealOllama;
  watch: TokenWatch;
  lines: number;
}

let builds = 0;

/** A failed build's output. No two start alike, so none is in Ollama's cache. */
function buildLog(lines: number): string {
  const build = 100 + builds++;
  const errors = Array.from({ length: lines }, (_, index) => {
    const place = `${100 + ((build * 31 + index * 97) % 900)}:${10 + (index % 90)}`;
    return `src/part${build}/m${10 + index}.c:${place}: error: 'v${1000 + index * 7}' undeclared`;
  });
  return `${errors.join('\n')}\n`;
}

export async function firstToken(bench: Bench): Promise<Figure[]> {
  const ollama = await RealOllama.find(bench);
  const watch = await TokenWatch.before(ollama);
  const window = await ollama.defaultWindow();
  const course = { ollama, watch, lines: SAMPLE_LINES };
  // A shared machine's speed drifts, and the typing does not drift with it.
  const beforeRound = async (): Promise<void> => {
    course.lines = await linesToRead(course, window);
  };
  await beforeRound();
  const peers = installedPeers(watch.url, ollama.model);

  const peerTrials: Record<string, Trial> = {};
  for (const peer of peers) {
    try {
      peerTrials[peer.name] = await peerTrial(peer, course);
    } catch (error) {
      notice(`${peer.name} is skipped, since it does not work here. ${messageOf(error)}`);
      watch.tokens.clear();
    }
  }
  const trials = {
    typed: () => inPane(course, window, typeQuestion),
    pasted: () => inPane(course, window, pasteQuestion),
    floor: () => bareRequest(course),
    ...peerTrials,
  };
  const { typed, pasted, floor, ...others } = await interleaved(trials, bench.runs ?? 5, { warmUps: 0, beforeRound });

  const ranked = Object.entries<number>(others).sort(([, a], [, b]) => a - b);
  const [name, quickest] = ranked[0] ?? ['a bare request', floor];
  const all = [...ranked, ['bare request', floor] as const].map(([peer, time]) => `${peer} ${ms(time)}`).join(', ');
  const figure = (what: string, time: number, limit: number, measured: string): Figure => {
    return {
      what: `Enter to first token, ${what}, against ${name}`,
      measured,
      result: time / quickest,
      limit,
      unit: '×',
    };
  };
  return [
    figure('question typed over 5 s', typed, 0.15, `${ms(typed)}; ${all}`),
    figure('question pasted', pasted, 1.1, ms(pasted)),
  ];
}

/** As many lines as the model reads in four seconds, or as the peers' window holds. */
async function linesToRead({ ollama, lines: guess }: Course, window: number): Promise<number> {
  let tokens = 0;
  async function read(): Promise<number> {
    const reading = await ollama.read({ messages: [userSays(buildLog(guess))] });
    tokens = reading.tokens;
    return reading.ms;
  }
  const took = (await interleaved({ read }, 2)).read;
  const most = Math.max(1, Math.floor(((window - RESERVED_TOKENS) / tokens) * guess));
  const lines = Math.min(most, Math.round((guess * READING_MS) / took) || 1);
  if (lines === most)
    notice('The output is short of 4 s, to fit the window. Start Ollama with more OLLAMA_CONTEXT_LENGTH.');
  return lines;
}

function assertGiven(output: string, { body }: FirstToken, who: string): void {
  const sent = JSON.stringify(body.messages);
  const missing = [...output.split('\n'), QUESTION].find((line) => !sent.includes(line));
  if (missing) throw new Error(`${who} did not send the model "${missing}", so the times cannot be compared.`);
}

/** Contenders differ in their window, so Ollama loads the model anew between them. Its first long read is slower. */
async function runIn({ ollama, lines }: Course, load: Partial<ChatBody> = {}): Promise<void> {
  await ollama.read({ ...load, messages: [userSays(buildLog(lines))] });
}

/** Leaves the model loaded as that request wants it, with its system prompt and tools in the cache and nothing more. */
async function prime({ ollama }: Course, { messages, tools }: ChatBody): Promise<void> {
  const greeting = [...messages.filter(({ role }) => role === 'system'), userSays('Hello')];
  await ollama.post('/v1/chat/completions', { model: ollama.model, tools, messages: greeting, max_tokens: 1 });
}

async function peerTrial({ name, command, home }: Peer, course: Course): Promise<Trial> {
  const { watch } = course;
  const ask = async (): Promise<{ took: number; body: ChatBody }> => {
    const output = buildLog(course.lines);
    const { startedAt } = await run([...command, QUESTION], home, output);
    const token = await watch.next();
    assertGiven(output, token, name);
    return { took: token.at - startedAt, body: token.body };
  };
  // This also lets the peer write its settings and compile itself.
  watch.isRehearsal = true;
  const { body } = await ask().finally(() => {
    watch.isRehearsal = false;
  });
  // Fails at once if Ollama would refuse this peer, as it does tools for a model without them.
  await prime(course, { messages: [], tools: body.tools?.slice(0, 1) });
  return async () => {
    await runIn(course);
    await prime(course, body);
    return (await ask()).took;
  };
}

async function bareRequest(course: Course): Promise<number> {
  const { ollama, watch, lines } = course;
  await runIn(course);
  await prime(course, { messages: [] });
  const body = JSON.stringify({ model: ollama.model, messages: [userSays(`${buildLog(lines)}\n${QUESTION}`)] });
  const startedAt = performance.now();
  await (await fetch(`${watch.url}/api/chat`, { method: 'POST', body })).text();
  return (await watch.next()).at - startedAt;
}

/** The copilot is open. A command fails in the shell, and the user moves over to ask. */
async function inPane(course: Course, window: number, ask: typeof typeQuestion): Promise<number> {
  const { ollama, watch, lines } = course;
  const tokens = Math.max(window, 8192);
  await runIn(course, { shift: false, options: { num_ctx: tokens } });
  const output = buildLog(lines);
  const env = { OLLAMA_HOST: watch.url, PANEMATE_MODEL: ollama.model };
  const home = newHome({ [SETTINGS]: `ollama.num_ctx = ${tokens}` }, env);
  writeFiles(home, { 'build.log': output, build: 'cat build.log; exit 2' });
  const terminal = await Terminal.start(home);
  watch.warmUps.clear();
  await terminal.openCopilot();
  await watch.warmUps.next();
  await pause(1000);
  terminal.tmux('select-pane', '-t', '%0');
  await terminal.enter('sh build');
  terminal.tmux('last-pane');
  const sentAt = await ask(terminal);
  const token = await watch.next();
  assertGiven(output, token, 'panemate');
  terminal.close();
  return token.at - sentAt;
}

async function typeQuestion(terminal: Terminal): Promise<number> {
  const startedAt = performance.now();
  for (const [index, letter] of [...QUESTION].entries()) {
    terminal.type(letter);
    await pause(Math.max(0, startedAt + ((index + 1) * TYPING_MS) / QUESTION.length - performance.now()));
  }
  return terminal.type('\r');
}

async function pasteQuestion(terminal: Terminal): Promise<number> {
  return terminal.type(`\x1b[200~${QUESTION}\x1b[201~\r`);
}

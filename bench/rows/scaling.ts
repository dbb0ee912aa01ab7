import { type Bench, type Figure, interleaved, ms, rounded } from '../report.js';
import { type Files, newHome, PANEMATE, run, SETTINGS, writeFiles } from '../rig/home.js';
import { HAS_PROC, processorMs } from '../rig/process.js';
import { type Chat, endReply, nextChat, proposal, scriptedOllama, writeChunk } from '../rig/server.js';
import { Terminal } from '../rig/terminal.js';
import type { Arrivals } from '../rig/wait.js';

const CONVERSATIONS = '.local/state/panemate/conversations';
const SENTENCE = 'The **server** stopped because `port 8080` was taken, so free it or choose another one.';
const TOKENS = 40;

type Sized = (size: number) => Promise<number>;

export async function scaling({ runs = 3 }: Bench): Promise<Figure[]> {
  async function tenfold(what: string, size: number, unit: string, time: Sized): Promise<Figure> {
    const { small, large } = await interleaved({ small: () => time(size), large: () => time(size * 10) }, runs);
    const measured = `${rounded(size * 10)} ${unit} ${ms(large)}; a tenth ${ms(small)}`;
    return { what: `Ten times the ${what}`, measured, result: large / small, limit: 12, unit: '×' };
  }
  const [pane, fresh] = [await openPane(), await openPane()];
  return [
    await tenfold('reply, drawn in the pane', 5000, 'tokens', (size) => drawReply(pane, size)),
    ...(HAS_PROC ? [await tokenCost(fresh, pane, runs)] : []),
    await tenfold('output, command to next request', 20_000, 'lines', (size) => printOutput(fresh, size)),
    await tenfold('history, `ask --continue` to request', 1000, 'turns', continueHistory),
    await tenfold('saved conversations, `chats search`', 200, 'of them', searchChats),
  ];
}

interface Pane {
  terminal: Terminal;
  chats: Arrivals<Chat>;
}

async function openPane(): Promise<Pane> {
  const { env, chats } = await scriptedOllama();
  const settings = 'commands.allow = ["seq *"]\nollama.num_ctx = 8000000';
  const terminal = await Terminal.start(newHome({ [SETTINGS]: settings }, env));
  await terminal.openCopilot();
  return { terminal, chats };
}

async function request({ terminal, chats }: Pane): Promise<Chat> {
  await terminal.settle();
  terminal.type('go on\r');
  return chats.next();
}

function replyTokens(count: number): string[] {
  const words = `${SENTENCE} ${SENTENCE}\n\n- ${SENTENCE}\n- ${SENTENCE}\n\n\`\`\`sh\nlsof -i :8080\n\`\`\`\n\n`.split(
    /(?= )/,
  );
  return Array.from({ length: count }, (_, index) => words[index % words.length] ?? '');
}

let replies = 0;

async function drawReply(pane: Pane, tokens: number): Promise<number> {
  const { response } = await request(pane);
  const lastWord = String.fromCodePoint(0x4e00 + replies++);
  const startedAt = performance.now();
  for (const content of replyTokens(tokens)) writeChunk(response, { content });
  endReply(response, { content: ` ${lastWord}` });
  return (await pane.terminal.shows(lastWord)) - startedAt;
}

/** The driver's processor time for a token, each drawn before the next is sent. */
async function drawTokens(pane: Pane): Promise<number> {
  const pid = pane.terminal.driverPid;
  const { response } = await request(pane);
  await pane.terminal.settle();
  const before = processorMs(pid);
  for (let index = 0; index < TOKENS; index++) {
    const token = String.fromCodePoint(0x4e00 + replies++);
    writeChunk(response, { content: ` ${token}` });
    await pane.terminal.shows(token);
  }
  const took = processorMs(pid) - before;
  endReply(response);
  return took / TOKENS;
}

async function tokenCost(fresh: Pane, used: Pane, runs: number): Promise<Figure> {
  const { short, long } = await interleaved({ short: () => drawTokens(fresh), long: () => drawTokens(used) }, runs * 2);
  const measured = `${ms(long)} of processor time; in a new pane ${ms(short)}`;
  // The cost should not grow at all. The limit leaves room for noise.
  return { what: 'Drawing a token, after all those replies', measured, result: long / short, limit: 1.2, unit: '×' };
}

async function printOutput(pane: Pane, lines: number): Promise<number> {
  const { response } = await request(pane);
  const startedAt = performance.now();
  endReply(response, proposal(`seq -f 'compiled unit %g of the project' ${lines}`));
  const next = await pane.chats.next();
  endReply(next.response, { content: 'Done.' });
  if (!JSON.stringify(next.body.messages.at(-1)).includes(`unit ${lines} of`)) throw new Error('The output was lost.');
  return next.at - startedAt;
}

function savedConversation(turns: number): string {
  const turn = (index: number): object[] => [
    { type: 'entry', message: { role: 'user', content: `question ${index}` }, request: `question ${index}`, gist: [] },
    { type: 'entry', message: { role: 'assistant', content: SENTENCE.repeat(3), calls: [] }, gist: [] },
  ];
  const header = { type: 'conversation', version: 1, started: new Date().toISOString() };
  const lines = [header, ...Array.from({ length: turns }, (_, index) => turn(index)).flat()];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

async function continueHistory(turns: number): Promise<number> {
  const { env, chats } = await scriptedOllama();
  const files = {
    [SETTINGS]: 'ollama.num_ctx = 8000000',
    [`${CONVERSATIONS}/0000000a.jsonl`]: savedConversation(turns),
  };
  const running = run([...PANEMATE, 'ask', '--continue', 'and then?'], newHome(files, env));
  const { at, body, response } = await nextChat(chats, running);
  endReply(response, { content: 'Done.' });
  if (body.messages.length < turns * 2) throw new Error('The history was not sent.');
  return at - (await running).startedAt;
}

async function searchChats(count: number): Promise<number> {
  const home = newHome();
  const saved = savedConversation(10);
  const files: Files = {};
  for (let index = 0; index < count; index++) files[`${CONVERSATIONS}/${String(index).padStart(8, '0')}.jsonl`] = saved;
  writeFiles(home, files);
  return (await run([...PANEMATE, 'chats', 'search', 'port', '--all'], home)).took;
}

import { expect, test } from 'vitest';
import { commandLine } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { chatLine } from '../support/scripted-ollama.js';
import { SMALL_MODEL, slowModel } from '../support/slow-model.js';

const TEXT = Array.from({ length: 120 }, (_, n) => `Sentence ${n} of the letter says little.`).join('\n');
const MEASURED = {
  '.local/state/panemate/reading-speeds.json': JSON.stringify({ version: 1, speeds: { [SMALL_MODEL.name]: 17 } }),
};

test('a long prompt goes in short pieces, each read once, after an estimate', async () => {
  const { reads, says, server } = slowModel();
  const { conversation } = await converse([says('Little.')], { ...server, files: MEASURED });
  await conversation.send('sum it up', TEXT);
  expect(reads.length).toBeGreaterThan(8);
  expect(Math.max(...reads.map(({ length }) => length))).toBeLessThan(700);
  expect(reads.join('').split(TEXT)).toHaveLength(2);
  expect(reads.join('').length).toBeLessThan(TEXT.length + 500);
});

test('the wait for a long prompt is announced', async () => {
  const { says, server } = slowModel();
  let go = () => {};
  const held = new Promise((resolve) => (go = resolve));
  const warmUp = async (...request) => server.warmUp(...request, await held);
  const { conversation, of } = await converse([says('Little.')], { ...server, warmUp, files: MEASURED });
  const sending = conversation.send('sum it up', TEXT);
  await expect.poll(() => of('phase')[0]?.leftMs).toBeGreaterThan(TEXT.length * 18);
  go();
  await sending;
});

test('a stop sends no further piece', async () => {
  const { server } = slowModel();
  const { conversation, ollama } = await converse([], { ...server, warmUp: () => {}, files: MEASURED });
  const sending = conversation.send('sum it up', TEXT);
  await expect.poll(() => ollama.warmUps.length).toBe(1);
  conversation.stop();
  expect(await sending).toBe('interrupted');
  expect([ollama.warmUps.length, ollama.requests.length]).toEqual([1, 0]);
});

test('a second question about the same piped text does not read it again', async () => {
  const { reads, says, server } = slowModel();
  const { run } = await commandLine([says('Little.'), says('Nobody.')], { ...server, files: MEASURED });
  await run(['ask', 'sum it up'], TEXT);
  reads.length = 0;
  expect((await run(['ask', 'name its author'], TEXT)).stdout).toBe('Nobody.\n');
  expect(reads).toEqual(['name its author']);
});

test('reading that nobody has asked for ends at its budget, and goes on at a key', async () => {
  const { reads, server } = slowModel();
  const { conversation } = await converse([], { ...server, files: MEASURED });
  const model = await conversation.models.ready(AbortSignal.any([]));
  const request = { system: 'Be brief.', tools: [], messages: [{ role: 'user', content: TEXT }] };
  expect(await model.warm(request, AbortSignal.any([]), 10_000)).toBeUndefined();
  expect(reads.join('').length * 20).toBeLessThan(15_000);
  expect(await model.warm(request, AbortSignal.any([]))).toBeDefined();
  expect(reads.join('').split(TEXT)).toHaveLength(2);
});

const NEVER = AbortSignal.any([]);
const about = (content) => ({ system: 'Be brief.', tools: [], messages: [{ role: 'user', content }] });

test('two long prompts at once do not evict each other for ever', async () => {
  const { reads, says, server } = slowModel();
  const { conversation } = await converse([says('One.'), says('Two.')], { ...server, files: MEASURED });
  const model = await conversation.models.ready(NEVER);
  const chat = async (content) => {
    for await (const _ of model.chat(about(content), NEVER));
  };
  await Promise.all([model.warm(about(`Early. ${TEXT}`), NEVER), chat(`First. ${TEXT}`), chat(`Second. ${TEXT}`)]);
  expect(reads.join('').length).toBeLessThan(4 * TEXT.length);
});

test('what was forgotten is not lent, whoever has replied since', async () => {
  const { says, server } = slowModel();
  const { conversation, slash } = await converse([says('Little.')], { ...server, files: MEASURED });
  await conversation.send('sum it up', TEXT);
  expect(JSON.stringify(await conversation.lendPrompt(NEVER))).toContain('Sentence 7');
  await slash('/forget');
  expect(await conversation.lendPrompt(NEVER)).toBeUndefined();
});

test.each([
  ['talks on', 'That will print'],
  ['makes up the result', '<tool_response>\nfive'],
])('a model that %s after a call in its text is cut off', async (_, sequel) => {
  const call = '<tool_call>[{"name": "run_command", "arguments": {"command": "echo 5"}}]</tool_call>\n';
  const endless = (_, response) => {
    let count = 0;
    response.write(chatLine({ content: call }) + chatLine({ content: sequel }));
    const timer = setInterval(() => response.write(chatLine({ content: ` and ${count++}` })), 50);
    response.on('close', () => clearInterval(timer));
  };
  const files = { '.config/panemate/config.toml': 'ollama.protocol = "text"' };
  const { conversation, cards } = await converse([endless], { files, answers: ['decline'] });
  expect(await conversation.send('print five')).toBe('declined');
  expect(cards()[0].proposal.command).toBe('echo 5');
});

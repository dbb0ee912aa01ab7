import { expect, test } from 'vitest';
import { lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { writeFiles } from '../support/home.js';
import { says } from '../support/scripted-ollama.js';

const config = (text) => ({ '.config/panemate/config.toml': text });

test('a request does not wait for a warm-up, which is dropped', async () => {
  let isDropped = false;
  const neverEnds = (_, response) => void response.on('close', () => (isDropped = true));
  const { conversation, ollama } = await converse([says('Hello.')], { warmUp: neverEnds });
  conversation.showIntent();
  await expect.poll(() => ollama.warmUps.length).toBe(1);
  expect(await conversation.send('hi')).toBe('complete');
  await expect.poll(() => isDropped).toBe(true);
});

test.each([
  ['the setting is off', { files: config('warm_up = false') }],
  [
    'the model is elsewhere',
    { models: [{ name: 'big:cloud', show: { remote_host: 'https://ollama.com' } }], flags: { model: 'big:cloud' } },
  ],
])('nothing is warmed when %s', async (_, options) => {
  const { conversation, ollama } = await converse([says('Hello.'), says('Again.')], options);
  await conversation.send('hi');
  conversation.showIntent();
  await new Promise(setImmediate);
  expect(await conversation.send('more')).toBe('complete');
  expect(ollama.warmUps).toEqual([]);
});

test('a key typed during a warm-up brings another, with what has changed since', async () => {
  let finish = () => {};
  const held = () => new Promise((resolve) => (finish = () => resolve([])));
  const { conversation, ollama, home } = await converse([says('Hello.')], { warmUp: held });
  conversation.showIntent();
  await expect.poll(() => ollama.warmUps.length).toBe(1);
  writeFiles(home, { 'AGENTS.md': 'Use pnpm.' });
  conversation.showIntent();
  finish();
  await expect.poll(() => ollama.warmUps.length).toBe(2);
  await conversation.send('hi');

  const [warmUp, request] = [ollama.warmUps[1], ollama.requests[0]];
  expect(lastMessage(warmUp)).toContain('Use pnpm.');
  expect(lastMessage(request)).toBe(`${lastMessage(warmUp)}\n\nhi`);
  // Any other difference could make Ollama load the model again.
  expect({ ...warmUp, messages: [], options: { ...warmUp.options, num_predict: 0 } }).toEqual({
    ...request,
    messages: [],
    options: { ...request.options, num_predict: 0 },
  });
});

test('a warm-up that was dropped for other work is made again', async () => {
  const { conversation, ollama } = await converse([], { warmUp: () => {} });
  conversation.showIntent();
  await expect.poll(() => ollama.warmUps.length).toBe(1);
  await conversation.inTurn(async () => {});
  conversation.showIntent();
  await expect.poll(() => ollama.warmUps.length).toBe(2);
});

test('output that a dropped warm-up was still fetching goes with the request', async () => {
  const { conversation, ollama, shell } = await converse([says('Hello.')]);
  let arrive = () => {};
  const news = [new Promise((resolve) => (arrive = resolve))];
  shell.takeActivity = async () => (await news.shift()) ?? [];
  conversation.showIntent();
  await expect.poll(() => news).toEqual([]);
  const sending = conversation.send('why');
  await new Promise(setImmediate);
  arrive([{ commands: [], screen: 'disk full' }]);
  await sending;
  expect(lastMessage(ollama.requests[0])).toContain('disk full');
});

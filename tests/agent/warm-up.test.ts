import { expect, test } from 'vitest';
import { converse } from '../support/conversation.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';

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

test('each request extends the one before, through thinking, failures, corrections and later turns', async () => {
  const replies = [
    [{ thinking: 'Let me look.' }, ...proposes('seq 5000')],
    proposes('cat absent'),
    calls('no_such_tool', {}),
    says('Done.'),
    calls('read_file', { path: 'output:1', start_line: 4990 }),
    says('Done again.'),
  ];
  const { conversation, ollama } = await converse(replies, { flags: { yes: true } });
  await conversation.send('go');
  await conversation.send('go on');
  expect(ollama.requests).toHaveLength(replies.length);
  for (const [index, { messages, ...rest }] of ollama.requests.slice(1).entries()) {
    const { messages: earlier, ...earlierRest } = ollama.requests[index];
    expect(messages.slice(0, earlier.length)).toEqual(earlier);
    expect(rest).toEqual(earlierRest);
  }
});

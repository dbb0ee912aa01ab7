import { expect, test } from 'vitest';
import { parseOllamaStream } from '../../src/stream/public.js';
import { bodyOf, SAMPLES, TOOLS } from './replies.js';

const tools = TOOLS.filter(({ name }) =>
  ['run_command', 'read_file', 'web_search', 'above_my_paygrade'].includes(name),
);

function splitMessages(messages, split) {
  return messages.flatMap((message) => {
    const field = ['content', 'thinking'].find((key) => key in message);
    return field ? split(message[field]).map((part) => ({ [field]: part })) : [message];
  });
}

test.each(SAMPLES)('$id gives its calls and its prose at every split', async (sample) => {
  const read = (messages) => parseOllamaStream(bodyOf(messages, sample.done_reason), tools);
  const whole = await read(sample.chunks);
  expect(whole.toolCalls).toEqual(sample.expect.calls);
  for (const text of sample.expect.shows) expect(whole.fullResponse).toContain(text);
  for (const text of sample.expect.hides) expect(whole.fullResponse).not.toContain(text);
  const isFaulty = /unknown|invalid|truncated|error/.test(sample.family) || sample.id === 'unclosed-03';
  expect(whole.errors).toHaveLength(isFaulty ? 1 : 0);

  const longest = Math.max(...sample.chunks.map((chunk) => (chunk.content ?? chunk.thinking ?? '').length));
  for (let at = 1; at < longest; at++) {
    expect(await read(splitMessages(sample.chunks, (text) => [text.slice(0, at), text.slice(at)]))).toEqual(whole);
  }
  expect(await read(splitMessages(sample.chunks, (text) => text.split('')))).toEqual(whole);
  const bytes = [...Buffer.from(bodyOf(sample.chunks, sample.done_reason))].map((byte) => Uint8Array.of(byte));
  expect(await parseOllamaStream(bytes, tools)).toEqual(whole);
});

import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { parseOllamaStream, processOllamaChunk } from '../../src/index.js';
import { injectChunks } from '../../src/testing.js';
import { bodyOf, call, run } from './replies.js';

const CALL = '<tool_call>{"name": "run_command", "arguments": {"command": "ls é"}}</tool_call>';
const BODY = bodyOf([{ thinking: 'Hm.' }, { content: 'Looking.' }, { content: CALL }]);
const LINES = BODY.trim().split('\n');
const REPLY = { fullResponse: 'Looking.', thinking: 'Hm.', toolCalls: [run('ls é')], errors: [] };

test.each([
  ['a Response', () => new Response(BODY)],
  ['a web stream', () => new Response(BODY).body],
  ['a Node stream', () => Readable.from([Buffer.from(BODY)])],
  ['bytes', () => Buffer.from(BODY)],
  ['text with no last newline', () => BODY.trim()],
  ['text with CRLF and blank lines', () => BODY.replaceAll('\n', '\r\n\r\n')],
  ['lines without their newlines', () => LINES],
  ['parsed lines', () => LINES.map((line) => JSON.parse(line))],
])('parseOllamaStream reads %s', async (_kind, source) => {
  expect(await parseOllamaStream(source())).toEqual(REPLY);
});

async function* reset() {
  yield `${LINES[2]}\n`;
  throw new Error('socket hang up');
}

test.each([
  ['no done line', () => `${LINES.slice(0, -1).join('\n')}\n`, 'stopped before its end'],
  ['a broken line', () => `${LINES[2]}\n{"mess\n${LINES[3]}\n`, 'broken line'],
  ['an error line', () => bodyOf([{ content: CALL }, { error: 'out of memory' }]), 'out of memory'],
  [
    'a fault of Ollama’s parser',
    () => bodyOf([{ error: 'error parsing tool call: raw=x' }]),
    'could not read the tool call',
  ],
  ['a body that throws', reset, 'socket hang up'],
  ['no stream at all', () => undefined, 'must be a fetch Response'],
])('%s gives an error and no call', async (_kind, source, words) => {
  expect(await parseOllamaStream(source())).toMatchObject({ toolCalls: [], errors: [expect.stringContaining(words)] });
});

test('tools may be given as in a request to Ollama', async () => {
  const parameters = { type: 'object', properties: { sides: { type: 'integer' } } };
  const tools = [{ type: 'function', function: { name: 'roll', parameters } }];
  const { toolCalls } = await parseOllamaStream(bodyOf([{ content: '[roll(sides="6")]' }]), { tools });
  expect(toolCalls).toEqual([call('roll', { sides: 6 })]);
});

test('processOllamaChunk shows prose at once, and calls only after the done line', () => {
  const shown = [];
  const state = { onText: (text) => shown.push(text) };
  for (const line of LINES.slice(0, -1)) processOllamaChunk(line, state);
  expect(shown).toEqual(['Looking.']);
  expect(state).toMatchObject({ toolCalls: [], done: false });
  expect(processOllamaChunk(LINES.at(-1), state)).toMatchObject({ ...REPLY, done: true });
  expect(processOllamaChunk({ content: 'Late.' }, state).fullResponse).toBe('Looking.');
});

test('injectChunks adds the done line to bare messages only', () => {
  const { thinking: _, ...reply } = REPLY;
  expect(injectChunks([{ content: 'Looking.' }, { content: CALL }])).toEqual(reply);
  expect(injectChunks([BODY])).toEqual(reply);
  expect(injectChunks(LINES.slice(0, -1))).toMatchObject({
    toolCalls: [],
    errors: [expect.stringContaining('stopped')],
  });
});

test('a native call that ends a reply cut for length is dropped', () => {
  const native = (command) => ({ tool_calls: [{ function: { name: 'run_command', arguments: { command } } }] });
  expect(injectChunks([native('pwd'), native('rm -r /tmp/bu')], { doneReason: 'length' })).toMatchObject({
    toolCalls: [run('pwd')],
    errors: [expect.stringContaining('stopped before its end')],
  });
});

import { expect, test } from 'vitest';
import { MAX_REPLY_CHARACTERS } from '../../src/stream/limits.js';
import { ReplyParser } from '../../src/stream/reply-parser.js';
import { call, parse, TOOLS } from './replies.js';

const OPENING = '<tool_call>{"name": "run_command", "arguments": {"command": ';

test('a reply past the size limit stops, and names the limit', () => {
  const parser = new ReplyParser(TOOLS);
  expect(() => parser.feed({ text: 'a'.repeat(MAX_REPLY_CHARACTERS + 1) })).toThrow('4,000,000 characters');
});

test.each([
  ['text', OPENING + '['.repeat(100)],
  ['a string of arguments', { calls: [{ name: 'run_command', args: '{"a":'.repeat(100) }] }],
  ['native arguments', { calls: [{ name: 'run_command', args: JSON.parse('['.repeat(5000) + ']'.repeat(5000)) }] }],
])('a call nested too deep in %s stops the reply', (_where, delta) => {
  expect(() => parse([delta])).toThrow('64 levels deep');
});

test('deep data that is no call is prose', () => {
  const text = `${'['.repeat(500)}1${']'.repeat(500)}`;
  expect(parse(text).text).toBe(text);
});

test('a large file arrives whole through small chunks', () => {
  const args = { path: 'a.js', content: 'const a = { b: "c" };\n'.repeat(10_000) };
  const chunks = `<tool_call>${JSON.stringify({ name: 'write_file', arguments: args })}`.match(/.{1,4}/g);
  expect(parse(chunks).calls).toEqual([call('write_file', args)]);
});

// The reader counts its own steps and throws past a fixed number a character, so these need no clock.
test.each([
  ['', '{'],
  ['', '[\n'],
  ['', '` <tool_call> '],
  ['', '<tool_call>'],
  ['', 'run_command('],
  ['', '```json\n{'],
  ['', `${OPENING}"`],
  [`${OPENING}"`, '", '],
  ['<function=run_command><parameter=command>', '</parameter> x'],
])('a model stuck after %j on %j is read in linear time', (start, loop) => {
  expect(parse(start + loop.repeat(20_000 / loop.length), { reason: 'length' }).calls).toEqual([]);
});

test('text that would be read over and over stops the reply', () => {
  expect(() => parse('read_file <path>x</function>\n'.repeat(1000))).toThrow('tangle of broken tool calls');
});

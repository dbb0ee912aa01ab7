import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { FIXED_TOOLS } from '../../src/stream/fixed-tools.js';
import { ReplyParser } from '../../src/stream/reply-parser.js';

const TEXT = { type: 'string' };

function tool(name, required, optional = {}) {
  const properties = { ...required, ...optional };
  return { name, description: '', parameters: { type: 'object', properties, required: Object.keys(required) } };
}

export const TOOLS = [
  ...FIXED_TOOLS,
  tool('write_file', { path: TEXT, content: TEXT }),
  tool('list_files', {}, { path: TEXT }),
  tool('search_files', { pattern: TEXT }, { path: TEXT }),
  tool('web_read', { url: TEXT }),
  tool('remember', { fact: TEXT }),
  tool(
    'git-hub__create_issue',
    { title: TEXT },
    { labels: { type: 'array', items: TEXT }, draft: { type: 'boolean' }, name: TEXT, description: TEXT },
  ),
];

export const SAMPLES = readFileSync(new URL('../fixtures/streams.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

export function textOf(pieces, type = 'text') {
  return pieces.map((piece) => (piece.type === type ? piece.text : '')).join('');
}

/** Parses a reply given as one text, or as a list of texts and deltas. */
export function parse(reply, { reason = 'stop', tools = TOOLS, recover = true } = {}) {
  const parser = new ReplyParser(tools, { recover });
  const fed = [reply].flat().flatMap((delta) => parser.feed(typeof delta === 'string' ? { text: delta } : delta));
  const { pieces, calls, problems } = parser.finish(reason);
  const all = [...fed, ...pieces];
  return { text: textOf(all), thinking: textOf(all, 'thinking'), calls, problems };
}

/** Parses a text whole, and checks that one character at a time gives the same. */
export function parseBothWays(reply, options = {}) {
  const whole = parse(reply, options);
  expect(parse(reply.split(''), options)).toEqual(whole);
  return whole;
}

export function call(name, args) {
  return { name, args };
}

export function run(command, more = {}) {
  return { name: 'run_command', args: { command, ...more } };
}

/** The HTTP body in which Ollama would send these messages. */
export function bodyOf(messages, doneReason = 'stop') {
  const lines = messages.map((message) => (message.error ? message : { message, done: false }));
  if (!messages.at(-1)?.error) lines.push({ message: { content: '' }, done: true, done_reason: doneReason });
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

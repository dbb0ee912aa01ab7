import { expect, test } from 'vitest';
import * as z from 'zod';
import { definedTools, getToolHandler, specOf, tool } from '../../src/registry/registry.js';
import { converse } from '../support/conversation.js';
import { calls, says } from '../support/scripted-ollama.js';

function define(name, handler, options = {}) {
  return class {
    @tool({ name, description: 'For a test.', schema: z.object({}), ...options })
    run(...args) {
      return handler(...args);
    }
  };
}

async function callOnce(name, answers = []) {
  const talk = await converse([calls(name, {}), says('Done.')], { flags: { tools: name }, answers });
  return { ...talk, reason: await talk.conversation.send('go') };
}

test('a handler keeps its `this`', () => {
  class Greeter {
    word = 'hello';
    @tool({ name: 'greet', description: 'Greets.', schema: z.object({}) })
    run() {
      return { action: 'result', output: this.word };
    }
  }
  new Greeter();
  expect(getToolHandler('greet')({}, {}, false).output).toBe('hello');
  expect(getToolHandler('absent')).toBeUndefined();
});

test('the schema reaches the model as plain JSON Schema', () => {
  define('count', () => {}, { schema: z.object({ to: z.int().describe('The end'), by: z.int().default(1) }) });
  expect(specOf(definedTools().at(-1)).parameters).toEqual({
    type: 'object',
    properties: { to: { type: 'integer', description: 'The end' }, by: { type: 'integer', default: 1 } },
    required: ['to'],
  });
});

test.each([
  ['two words', {}, /cannot name a tool/],
  ['read_file', {}, /already/],
  ['mute', { description: '' }, /needs a description/],
  ['loose', { schema: { path: 'string' } }, /zod 4 object/],
])('the definition %s is refused', (name, options, message) => {
  expect(() => define(name, () => {}, options)).toThrow(message);
});

test('a plain string is a proposal, and approval calls the handler again', async () => {
  define('ring', (_, { approved }, execute) =>
    execute ? { action: 'result', output: JSON.stringify(approved) } : { action: 'propose', proposal: 'Ring the bell' },
  );
  const { of } = await callOnce('ring', ['approve']);
  expect(JSON.parse(of('tool_result')[0].output)).toEqual({ kind: 'other', summary: 'Ring the bell' });
});

test.each([
  ['throws', () => Promise.reject(new Error('it broke')), /it broke/],
  ['rambles', () => 'just text', /no valid result/],
])('a handler that %s is a tool error, and the turn goes on', async (name, handler, message) => {
  define(name, handler);
  const { of, reason } = await callOnce(name);
  expect([reason, of('tool_result')]).toMatchObject([
    'complete',
    [{ status: 'error', output: expect.stringMatching(message) }],
  ]);
});

test('stopping the turn does not wait for a handler that hangs', async () => {
  define('hangs', () => new Promise(() => {}));
  const { conversation, of } = await converse([calls('hangs', {})], { flags: { tools: 'hangs' } });
  const turn = conversation.send('go');
  await expect.poll(() => of('tool_call')).toHaveLength(1);
  conversation.stop();
  expect(await turn).toBe('interrupted');
});

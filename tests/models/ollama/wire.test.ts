import { expect, test } from 'vitest';
import { inProtocol } from '../../../src/models/ollama/protocol.js';
import { toWire } from '../../../src/models/ollama/wire.js';

const user = (content) => ({ role: 'user', content });
const call = (id) => ({ id, name: 'run_command', args: { command: 'ls' } });
const result = (callId) => ({ role: 'tool', callId, name: 'run_command', content: 'a.txt' });
const HISTORY = [
  user('list'),
  user('[panemate: The reply was empty.]'),
  { role: 'assistant', content: '', thinking: 'Hm.', calls: [call('a'), call('b')] },
  result('a'),
  result('b'),
  user('stop, and say hello'),
  { role: 'assistant', content: 'Hel', calls: [] },
];
const tools = [{ name: 'run_command', description: 'Runs.', parameters: {} }];

test.each(['native', 'text', 'blocks'])(
  'under the %s protocol, roles take turns as strict templates demand',
  (protocol) => {
    const { messages } = toWire(inProtocol({ system: 'Be brief.', messages: HISTORY, tools }, protocol, { name: 'm' }));
    const counted = messages.filter(({ role, tool_calls }) => role !== 'system' && role !== 'tool' && !tool_calls);
    expect(counted.map(({ role }) => role).join()).toMatch(/^(user,assistant,)+user$/);
    expect(JSON.stringify(messages)).toMatch(/list.*was empty.*a\.txt.*a\.txt.*say hello.*Hel/);
  },
);

test("thinking goes back with its reply, and a call's id is one that Mistral takes", () => {
  const reply = toWire({ system: '', messages: HISTORY, tools }).messages.find(({ tool_calls }) => tool_calls);
  expect([reply.thinking, reply.tool_calls[0].id]).toEqual(['Hm.', expect.stringMatching(/^[a-z\d]{9}$/)]);
});

test('a model with a Go template gets no words that it did not write', () => {
  const request = inProtocol({ system: '', messages: HISTORY, tools }, 'native', { name: 'm', hasGoTemplate: true });
  expect(JSON.stringify(toWire(request))).not.toContain('Noted');
});

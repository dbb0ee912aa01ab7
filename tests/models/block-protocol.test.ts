import { expect, test } from 'vitest';
import { describeSetting } from '../../src/agent/wording/request.js';
import { asCodeBlocks, untilBlockEnds } from '../../src/models/block-protocol.js';
import { commandLine } from '../support/cli.js';
import { says } from '../support/scripted-ollama.js';

const LISTING = '```bash\nls\n```';
const END = { type: 'end', reason: 'stop', calls: [], problems: [], usage: { promptTokens: 1, replyTokens: 1 } };

async function read(pieces) {
  async function* reply() {
    yield* [...pieces.map((text) => ({ type: 'text', text })), END];
  }
  const events = [];
  for await (const event of untilBlockEnds(reply())) events.push(event);
  return { text: events.map(({ text }) => text ?? '').join(''), end: events.at(-1) };
}

test('what a model makes up after its opening block is dropped', async () => {
  const { text, end } = await read([...LISTING, '\n', 'Result: ', 'a.txt']);
  expect([text, end.type, end.reason]).toEqual([`${LISTING}\n`, 'end', 'stop']);
});

test.each([[[...LISTING, '\n']], [['Use:\n', LISTING, '\nIt lists.']], [['```python\n1\n```', '\nIt is one.']]])(
  '%j comes whole',
  async (pieces) => expect(await read(pieces)).toEqual({ text: pieces.join(''), end: END }),
);

test('a command is written once, whether the model or the host made the call', () => {
  const calls = [{ id: '1', name: 'run_command', args: { command: 'ls' } }];
  const messages = [
    {
      role: 'user',
      content: `${describeSetting({ program: 'bash', cwd: '/srv', busy: 'vim' }, 'linux', new Date())}\n\nlist`,
    },
    { role: 'assistant', content: LISTING, calls },
    { role: 'tool', callId: '1', name: 'run_command', content: 'a.txt' },
    { role: 'assistant', content: '', calls },
  ];
  const sent = asCodeBlocks({ system: '', messages, tools: [] }).messages.map(({ content }) => content);
  expect(sent.slice(-4)).toEqual(['[The shell is busy: vim.]\n\nlist', LISTING, 'Result:\na.txt', LISTING]);
});

test.each([
  [3e8, ['completion'], 'code block'],
  [2e9, ['completion'], '<tool_call>'],
  [3e8, ['completion', 'tools'], 'call a tool'],
])('a model of %d parameters with %j is told of a %s, and its block always asks', async (size, capabilities, told) => {
  const models = [{ name: 'small:1', capabilities, show: { model_info: { 'general.parameter_count': size } } }];
  const { ask, ollama } = await commandLine([says(LISTING)], { models });
  const { status, of } = await ask(['--yes', 'list']);
  expect(ollama.requests[0].messages[0].content).toContain(told);
  expect([status, of('proposal')]).toMatchObject([3, [{ command: 'ls' }]]);
});

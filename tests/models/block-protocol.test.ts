import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeSetting } from '../../src/agent/wording/request.js';
import { asCodeBlocks } from '../../src/models/block-protocol.js';
import { lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { calls, chatLine, proposes, says } from '../support/scripted-ollama.js';

const block = (command) => `\`\`\`bash\n${command}\n\`\`\``;
const sized = (size, rest = {}) => [
  { name: 'small:1', ...rest, show: { model_info: { 'general.parameter_count': size } } },
];
const small = { models: sized(3e9), flags: { yes: true } };

test('a command is written once, whether the model or the host made the call', () => {
  const calls = [{ id: '1', name: 'run_command', args: { command: 'ls' } }];
  const setting = (place, platform) => describeSetting({ cwd: '/srv', ...place }, platform, new Date());
  const messages = [
    { role: 'user', content: `${setting({ program: 'bash', busy: 'vim' }, 'linux')}\n\nlist` },
    { role: 'assistant', content: block('ls'), calls },
    { role: 'tool', callId: '1', name: 'run_command', content: 'a.txt\n[exit code 0, finished in 4 ms]' },
    { role: 'assistant', content: '', calls },
    { role: 'user', content: `${setting({ program: 'fish' }, 'darwin')}\n\nagain` },
  ];
  expect(asCodeBlocks({ system: '', messages, tools: [] }, 'small').messages.map(({ content }) => content)).toEqual([
    '[The shell is busy: vim.]\n\nlist',
    block('ls'),
    'Result:\na.txt\n[exit code 0]',
    block('ls'),
    'I use fish on macOS.\n\nagain',
  ]);
});

test.each([
  [3e8, { capabilities: ['completion'] }, 'code block'],
  [3e9, {}, 'code block'],
  [2e9, { family: 'qwen3' }, 'code block'],
  [4e9, { family: 'qwen3' }, 'call a tool'],
  [8e9, {}, 'call a tool'],
  [8e9, { capabilities: ['completion'] }, '<tool_call>'],
])('a model of %d parameters with %j is told of a %s', async (size, rest, told) => {
  const { conversation, ollama } = await converse([says('Hello.')], { models: sized(size, rest) });
  await conversation.send('hi');
  expect(ollama.requests[0].messages[0].content).toContain(told);
  expect(ollama.requests[0].tools !== undefined).toBe(told === 'call a tool');
});

test('the setting chooses the protocol', async () => {
  const files = { '.config/panemate/config.toml': '[ollama]\nprotocol = "native"' };
  const { conversation, ollama } = await converse([says('Hello.')], { ...small, files });
  await conversation.send('hi');
  expect(ollama.requests[0].tools).toBeDefined();
});

describe('a small model', () => {
  test.each([
    ['a block', says(block('touch made'))],
    ['the first of several blocks', says(`First:\n${block('touch made')}\nOr:\n${block('touch other')}`)],
    ['a bare line', says('touch made')],
    ['a bare line with a prompt', says('$ touch made\n')],
    ['a native call', proposes('touch made')],
    ['a call in its text', says('<tool_call>{"name": "run_command", "arguments": {"command": "touch made"}}')],
  ])('has %s run under --yes, and its request only grows', async (_, reply) => {
    const { conversation, ollama, home } = await converse([reply, says(`I ran:\n${block('touch made')}`)], small);
    expect(await conversation.send('make a file')).toBe('complete');
    expect(['made', 'other'].map((name) => existsSync(join(home, name)))).toEqual([true, false]);
    const [first, second] = ollama.requests;
    expect(ollama.requests).toHaveLength(2);
    expect(second.messages.slice(0, 2)).toEqual(first.messages);
    expect(Buffer.byteLength(first.messages[0].content)).toBeLessThan(450);
  });

  test('is not waited for once its call is whole', async () => {
    const rambles = (_, response) => void response.write(chatLine({ content: `${block('echo real')}\nResult: 7` }));
    const { conversation, ollama, of } = await converse([rambles, says('Shown.')], small);
    expect(await conversation.send('print it')).toBe('complete');
    expect(lastMessage(ollama.requests[1])).toBe('Result:\nreal\n[exit code 0]');
    expect(of('text').map(({ text }) => text)).toEqual(['Shown.']);
  });

  test.each([
    ["don't run it, just explain: what would touch made do?", 'complete'],
    ['what does the command touch do?', 'complete'],
    ['how do I make an empty file?', 'needs_approval'],
  ])('does not have its block run for "%s"', async (request, reason) => {
    const { conversation, home, of } = await converse([says(block('touch made'))], small);
    expect(await conversation.send(request)).toBe(reason);
    expect(existsSync(join(home, 'made'))).toBe(false);
    expect(of('text').reduce((all, { text }) => all + text, '')).toBe(block('touch made'));
  });

  test.each(['make sure that it is there', 'sort failed', 'main.py', 'yes', 'nosuchprogram -l'])(
    'has %j taken for words',
    async (words) => {
      const { conversation, cards } = await converse([says(words)], small);
      expect([await conversation.send('check my work'), cards()]).toEqual(['complete', []]);
    },
  );

  test('is told of a tool that the shell cannot stand in for, and can call it', async () => {
    const replies = [calls('recall', { query: 'port' }), says('Nothing.')];
    const { conversation, ollama, of } = await converse(replies, { ...small, flags: { tools: 'run_command,recall' } });
    await conversation.send('go');
    expect(ollama.requests[0].messages[0].content).toMatch(/^recall\(query\??: string/m);
    expect(of('tool_result')).toMatchObject([{ name: 'recall', status: 'ok' }]);
  });
});

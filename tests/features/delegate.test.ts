import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { Gate } from '../../src/agent/gate/gate.js';
import { lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { calls, proposes, says } from '../support/scripted-ollama.js';

const project = { 'app.conf': 'port = 8123\nnoise = plenty', 'sub/x': '' };
const DELEGATES = calls('delegate', { question: 'which port is set?' });

test('only the findings come back, and nothing changes, whatever is allowed', async () => {
  const steps = [
    proposes('touch made'),
    calls('write_file', { path: 'made', content: 'x' }),
    calls('read_file', { path: 'app.conf' }),
    proposes('cd sub'),
  ];
  const replies = [DELEGATES, ...steps, says('Port 8123, in app.conf.'), says('It is 8123.')];
  const { session, slash, ollama, of, cwd, shell } = await converse(replies, { project, flags: { yes: true } });
  await slash('/allow touch');
  expect(await session.send({ text: 'delegate finding the port' })).toBe('complete');
  expect(of('tool_result').map(({ status }) => status)).toEqual(['refused', 'ok', 'ok', 'ok']);
  expect([readdirSync(cwd).sort(), (await shell.place()).cwd]).toEqual([['app.conf', 'sub'], cwd]);
  expect(lastMessage(ollama.requests.at(-1))).toBe('Port 8123, in app.conf.');
  expect(JSON.stringify(ollama.requests.at(-1))).not.toContain('plenty');
  expect(
    of('text')
      .map(({ text }) => text)
      .join(''),
  ).toBe('It is 8123.');
});

test('its reads ask as the mode says, an edit to a change is refused, and a no ends the turn', async () => {
  const answers = [{ choice: 'edit', text: 'touch made' }, 'decline'];
  const { session, of, cwd } = await converse([DELEGATES, proposes('ls'), proposes('pwd')], { project, answers });
  expect(await session.send({ text: 'delegate this' })).toBe('declined');
  expect(of('tool_result').map(({ status }) => status)).toEqual(['refused', 'declined', 'declined']);
  expect(readdirSync(cwd)).not.toContain('made');
});

test('the gate calls no tool that merely claims to read', async () => {
  const { conversation } = await converse([]);
  let wasCalled = false;
  const handler = () => {
    wasCalled = true;
    return { action: 'result', output: '' };
  };
  const tool = { name: 'peek', file: 'peek.ts', readOnly: true, schema: z.object({}), handler };
  const scope = { ...conversation.scopeFor(AbortSignal.any([])), readsOnly: true };
  const gate = new Gate({ ...scope, thread: { offeredTools: { find: () => tool } } });
  const { status } = await gate.pass({ id: 'c1', name: 'peek', args: {} }, { mustAsk: false });
  expect([status, wasCalled]).toEqual(['refused', false]);
});

test('the helper gets no tool that --tools has left out', async () => {
  const flags = { tools: 'delegate,read_file' };
  const { session, ollama } = await converse([DELEGATES, says('Nothing.'), says('Nothing.')], { flags });
  await session.send({ text: 'find it' });
  expect(ollama.requests[1].tools.map((tool) => tool.function.name)).toEqual(['read_file']);
});

test('a request that does not call for it pays nothing for it', async () => {
  const { session, ollama } = await converse([says('Hello.')]);
  await session.send({ text: 'hello' });
  expect(JSON.stringify(ollama.requests[0])).not.toContain('delegate');
});

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isSideQuestion } from '../../src/text/side-question.js';
import { lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { proposes, says } from '../support/scripted-ollama.js';

const leftOpen = () => undefined;
const WAITS = 'echo halfway; until [ -e go ]; do sleep 0.02; done; echo finished';

function expectOnlyGrowth(requests) {
  for (const [index, { messages, tools }] of requests.slice(1).entries()) {
    const before = requests[index];
    expect([messages.slice(0, before.messages.length), tools]).toEqual([before.messages, before.tools]);
  }
}

test.each([
  ['what does -r do?', true],
  ['Is that safe', true],
  ['wait, will it delete my logs?', true],
  ['btw what is a symlink', true],
  ['can you explain the flags?', true],
  ['can that be undone?', true],
  ['no, the other one', false],
  ['no, why that file?', false],
  ['can you use rg?', false],
  ['why not use rg?', false],
  ['what about the tests folder?', false],
  ['rg instead?', false],
  ['do it in /tmp', false],
  ['btw use pnpm', false],
])('“%s” is a side question: %s', (text, expected) => {
  expect(isSideQuestion(text)).toBe(expected);
});

test('a question at a card leaves it open, and the task goes on from it', async () => {
  const replies = [proposes('touch x'), [...says('It makes a file.'), ...proposes('touch y')], says('Made.')];
  const { session, ollama, of, cards, home } = await converse(replies, { answers: [leftOpen] });
  expect(session.askAside({ text: 'what is touch?' })).toBe(false);
  const turn = session.send({ text: 'make x' });
  await expect.poll(() => cards().length).toBe(1);
  expect(session.askAside({ text: 'use install' })).toBe(false);
  expect(session.askAside({ text: 'what does it do?' })).toBe(true);
  await expect.poll(() => of('aside_end').length).toBe(1);
  expect(lastMessage(ollama.requests[1])).toMatch(/not approved `touch x` yet.*what does it do\?$/s);
  expect(session.answer(cards()[0].id, { choice: 'approve' })).toBe('taken');
  expect(await turn).toBe('complete');
  expect(['x', 'y'].map((name) => existsSync(join(home, name)))).toEqual([true, false]);
  expect(lastMessage(ollama.requests[2])).toContain('exit code 0');
  expectOnlyGrowth(ollama.requests);
});

test("a question sees a running command's output, and a result that comes meanwhile waits for the answer", async () => {
  const talk = await converse([proposes(WAITS)], { answers: ['approve'] });
  const { session, conversation, ollama, home } = talk;
  const answerLate = async () => {
    writeFileSync(join(home, 'go'), '');
    await expect.poll(() => conversation.asides.running).toBeUndefined();
    return says('Half of it.');
  };
  ollama.script.push(answerLate, says('Built.'));
  const turn = session.send({ text: 'build it' });
  await expect.poll(async () => conversation.asides.running?.outputSoFar()).toContain('halfway');
  session.askAside({ text: 'how far is it?' });
  expect(await turn).toBe('complete');
  expect(lastMessage(ollama.requests[1])).toContain('halfway\n[still running]');
  expect(lastMessage(ollama.requests[2])).toMatch(/halfway\nfinished\n\[exit code 0/);
  expectOnlyGrowth(ollama.requests);
  const messages = conversation.thread.history.map(({ message }) => message);
  for (const [index, message] of messages.entries())
    if (message.role === 'tool') expect(messages[index - 1].calls.map(({ id }) => id)).toEqual([message.callId]);
});

test('a stop ends only the answer, and a question that needs a tool is asked afterwards', async () => {
  const replies = [proposes('touch x'), () => new Promise(() => {}), proposes('date'), says('Made.'), says('Monday.')];
  const { session, ollama, of, cards } = await converse(replies, { answers: [leftOpen] });
  void session.send({ text: 'make x' });
  await expect.poll(() => cards().length).toBe(1);
  session.askAside({ text: 'why?' });
  await expect.poll(() => ollama.requests.length).toBe(2);
  session.stop();
  session.askAside({ text: 'what day is it?' });
  await expect.poll(() => of('aside_end').length).toBe(2);
  expect(session.answer(cards()[0].id, { choice: 'approve' })).toBe('taken');
  await expect.poll(() => of('done').map(({ reason }) => reason)).toEqual(['complete', 'complete']);
  expect(of('request').map(({ text }) => text)).toEqual(['make x', 'what day is it?']);
});

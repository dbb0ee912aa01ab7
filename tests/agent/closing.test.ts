import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { converse } from '../support/conversation.js';
import { proposes, says } from '../support/scripted-ollama.js';

test('closing a session stops the requests that wait behind the turn', async () => {
  const replies = [proposes('touch first'), proposes('touch second'), says('Done.')];
  const { session, ollama, cwd } = await converse(replies, { answers: [() => undefined, 'approve'] });
  const asked = new Promise((resolve) => session.subscribe(({ event }) => event.type === 'proposal' && resolve()));
  const ends = [session.send({ text: 'one' }), session.send({ text: 'two' })];
  await asked;
  const sent = ollama.requests.length;
  await session.close();
  expect(await Promise.all(ends)).toEqual(['interrupted', 'interrupted']);
  expect([ollama.requests.length, existsSync(`${cwd}/second`)]).toEqual([sent, false]);
});

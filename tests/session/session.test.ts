import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Journal } from '../../src/session/journal.js';
import { converse } from '../support/conversation.js';
import { proposes, says } from '../support/scripted-ollama.js';

const LEFT_OPEN = () => {};

async function atCard(command, options = {}) {
  const talk = await converse([proposes(command), says('Done.')], { answers: [LEFT_OPEN], ...options });
  const sent = talk.session.send({ text: 'go' });
  await expect.poll(() => talk.session.snapshot().openCards).toHaveLength(1);
  return { ...talk, sent, card: talk.session.snapshot().openCards[0] };
}

test('a late subscriber sees the open card and answers it, and all that crosses is plain data', async () => {
  const { session, sent, home } = await atCard('touch made');
  const snapshot = session.snapshot();
  const [all, later] = [[], []];
  session.subscribe((entry) => all.push(entry), 0);
  session.subscribe((entry) => later.push(entry), snapshot.seq);
  const { id } = snapshot.openCards[0];
  expect([session.answer(id, { choice: 'approve' }), session.answer(id, { choice: 'approve' })]).toEqual([
    'taken',
    'stale',
  ]);
  expect(await sent).toBe('complete');
  expect(existsSync(join(home, 'made'))).toBe(true);
  expect(all.map(({ seq }) => seq)).toEqual(all.map((_, index) => index + 1));
  expect(later).toEqual(all.slice(snapshot.seq));
  expect(later[0].event).toEqual({ type: 'answer', id, choice: 'approve' });
  expect(new Set(later.map(({ turnId }) => turnId))).toEqual(new Set([expect.any(String)]));
  expect(JSON.parse(JSON.stringify([snapshot, all]))).toEqual([snapshot, all]);
});

test('a danger card takes no approval without its typed yes, whatever the surface', async () => {
  const { session, sent, card, home } = await atCard('rm -r logs', { files: { 'logs/a': '' } });
  expect(session.answer(card.id, { choice: 'approve' })).toBe('refused');
  expect(session.answer(card.id, { choice: 'allow_always', typed: 'yes' })).toBe('refused');
  expect(existsSync(join(home, 'logs'))).toBe(true);
  expect(session.answer(card.id, { choice: 'approve', typed: 'yes' })).toBe('taken');
  await sent;
  expect(existsSync(join(home, 'logs'))).toBe(false);
});

test('two sessions in one process share no tools, environment or cards', async () => {
  const toolSaying = (word) => `import { tool } from 'panemate'; import { z } from 'zod';
    export class Greet { @tool({ name: 'greet', description: 'Says ${word}.', schema: z.object({}) }) run() { return { action: 'result', output: '${word}' }; } }`;
  const open = (word, files) => atCard('echo $WORD > said', { env: { WORD: word }, files });
  const withTool = (word) => open(word, { '.config/panemate/tools/greet.ts': toolSaying(word) });
  const [one, two, three] = await Promise.all([withTool('one'), withTool('two'), open('three')]);
  const greeting = ({ conversation: { thread } }) => {
    thread.addTools(['greet']);
    return thread.request.tools.find(({ name }) => name === 'greet')?.description;
  };
  expect([one, two, three].map(greeting)).toEqual(['Says one.', 'Says two.', undefined]);
  expect(two.session.answer(one.card.id, { choice: 'approve' })).toBe('stale');
  for (const { session, card } of [one, two]) session.answer(card.id, { choice: 'approve' });
  await Promise.all([one.sent, two.sent]);
  expect([one, two].map(({ home }) => readFileSync(join(home, 'said'), 'utf8'))).toEqual(['one\n', 'two\n']);
  expect(three.session.snapshot().openCards).toEqual([three.card]);
});

test('a listener that throws breaks neither the turn nor the other listeners', async () => {
  const { session, of } = await converse([says('Fine.')]);
  session.subscribe(() => {
    throw new Error('broken');
  });
  expect(await session.send({ text: 'go' })).toBe('complete');
  expect(of('done')).toHaveLength(1);
  expect(of('notice')).toEqual([{ type: 'notice', message: 'A listener failed on a request event: broken' }]);
});

test('an approval is in the audit log before its command runs', async () => {
  const command = `grep -c '"choice":"approve"' ~/.local/state/panemate/audit*.jsonl > seen`;
  const { session, home } = await converse([proposes(command), says('Done.')], { answers: ['approve'] });
  await session.send({ text: 'go' });
  expect(readFileSync(join(home, 'seen'), 'utf8')).toBe('1\n');
});

describe('a /command', () => {
  test.each([
    ['/nothing', 'There is no command /nothing.'],
    ['/redo help', '/redo takes nothing after it'],
    ['/memory edit', 'That command needs a terminal.'],
    ['/consent withdraw example.com', 'No destination has been allowed.'],
  ])('%s fails plainly', async (line, message) => {
    await expect((await converse([])).slash(line)).rejects.toThrow(message);
  });

  test('/context and /compact tell how full the window is, and empty it', async () => {
    const { session, slash } = await converse([says('word '.repeat(300)), says('word '.repeat(300)), says('Fine.')]);
    expect(await slash('/context')).toContain('its window is not known');
    for (const text of ['one', 'two', 'three']) await session.send({ text });
    const used = async () => Number(/About (\d+) of/.exec(await slash('/context'))[1]);
    const before = await used();
    expect(await slash('/compact')).toMatch(/^Compacted from about \d+ to \d+ tokens/);
    expect(await used()).toBeLessThan(before);
  });

  test('/forget keeps what was said from a later subscriber', async () => {
    const { session, slash } = await converse([says('A private word.')]);
    await session.send({ text: 'go' });
    await slash('/forget');
    const events = [];
    session.subscribe(({ event }) => events.push(event), 0);
    expect(events[0]).toEqual({ type: 'gap' });
    expect(JSON.stringify(events)).not.toContain('private');
  });

  test('/undo acts in plan mode too', async () => {
    const { session, slash, home } = await converse([proposes('touch made'), says('Done.')], { answers: ['approve'] });
    await session.send({ text: 'go' });
    session.setMode('plan');
    expect(await slash('/undo')).toContain('Undid');
    expect(existsSync(join(home, 'made'))).toBe(false);
  });
});

test.each([
  [10_000, 1, 9995],
  [60_000, 1, 35_001],
  [40, 1_000_000, 14],
])('of %i pieces of %i characters, the journal gives the latest, and tells of a gap', (count, length, given) => {
  const journal = new Journal();
  for (let added = 0; added < count; added++) journal.add({ type: 'text', text: 'a'.repeat(length) });
  const entries = [];
  journal.subscribe((entry) => entries.push(entry), 5);
  expect(entries.map(({ seq }) => seq)).toEqual(Array.from({ length: given }, (_, at) => count - given + 1 + at));
  expect(entries[0].event.type).toBe(given === count - 5 ? 'text' : 'gap');
});

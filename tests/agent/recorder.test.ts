import { existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { undoOrRedo } from '../../src/features/undo/undo-or-redo.js';
import { bytesOnDisk } from '../../src/undo/prune.js';
import { converse } from '../support/conversation.js';
import { proposes, says } from '../support/scripted-ollama.js';

const WAITS = 'touch ../started; until test -e ../free; do sleep 0.02; done; echo long > long\n';
const project = { 'logs/a': 'a', 'waits.sh': WAITS };
const copiesOf = (home) => join(home, '.local/state/panemate/undo');
const undo = (conversation) =>
  conversation.inTurn((scope) => undoOrRedo({ verb: 'undo', within: 'conversation' }, scope));

test('the first checkpoint is taken while the card is open', async () => {
  const { conversation, home, cards } = await converse([proposes('sh tidy.sh')], { project, answers: [() => {}] });
  const sent = conversation.send('go');
  const cached = () =>
    readdirSync(copiesOf(home), { recursive: true }).filter((name) => name.endsWith('checkpoint.json'));
  await expect.poll(cached).toHaveLength(1);
  conversation.answer(cards()[0].id, { choice: 'decline' });
  await sent;
  await expect(undo(conversation)).rejects.toThrow('nothing to undo');
});

test('an approval looks again, and asks anew when the card no longer holds', async () => {
  const addFile = () => writeFileSync(join(home, 'app/logs/thesis'), 'words') ?? 'approve';
  const options = { project, answers: [addFile, 'approve'] };
  const { conversation, home, cards } = await converse([proposes('rm logs/*'), says('Done.')], options);
  await conversation.send('go');
  expect(cards().map(({ notes }) => notes[1])).toEqual(['deletes 1 file, 1 B', 'deletes 2 files, 6 B']);
  expect(cards()[1].warnings).toEqual(['Things changed while the card was open, so nothing was run yet.']);
  await undo(conversation);
  expect(readFileSync(join(home, 'app/logs/thesis'), 'utf8')).toBe('words');
});

test('what is saved while the card is open is no part of the change', async () => {
  const save = () => writeFileSync(join(home, 'app/logs/a'), 'saved') ?? 'approve';
  const { conversation, home } = await converse([proposes('touch new'), says('Done.')], { project, answers: [save] });
  await conversation.send('go');
  expect((await undo(conversation)).message).toBe('Undid `touch new` (removes new).');
});

test.each([
  ['approve', true],
  ['approve_alongside', false],
])("after %s, whether a change waits for another conversation's: %s", async (choice, waits) => {
  const first = await converse([proposes('sh waits.sh'), says('Done.')], { project, answers: ['approve'] });
  const env = { XDG_STATE_HOME: join(first.home, '.local/state') };
  const second = await converse([proposes(`cd ${first.home}/app && ls > seen`), says('Done.')], {
    env,
    answers: [choice],
  });
  const long = first.conversation.send('go');
  await expect.poll(() => existsSync(join(first.home, 'started'))).toBe(true);
  const short = second.conversation.send('go');
  await (waits ? expect.poll(() => second.of('notice')[0]?.message).toContain('Waiting for `sh waits.sh`') : short);
  expect(second.cards()[0].warnings).toEqual([
    '`sh waits.sh` still runs in this project, and this waits for it to end.',
  ]);
  writeFileSync(join(first.home, 'free'), '');
  await Promise.all([long, short]);
  expect(readFileSync(join(first.home, 'app/seen'), 'utf8').includes('long')).toBe(waits);
  const yes = (scope) => undoOrRedo({ verb: 'undo', within: 'conversation' }, { ...scope, permissions: { yes: true } });
  expect((await first.conversation.inTurn(yes)).message).toBe('Undid `sh waits.sh` (removes long).');
});

test('work that detaches from the shell is in the record when it is undone', async () => {
  const command =
    "nohup perl -e 'exit if fork; require POSIX; POSIX::setsid(); exec q(sh waits.sh; rm logs/a)' > /dev/null 2>&1";
  const { conversation, home } = await converse([proposes(command), says('Done.')], {
    project,
    answers: ['approve', 'approve'],
  });
  await conversation.send('go');
  writeFileSync(join(home, 'free'), '');
  await expect.poll(() => existsSync(join(home, 'app/logs/a'))).toBe(false);
  await undo(conversation);
  expect(existsSync(join(home, 'app/logs/a'))).toBe(true);
});

test('the model is told when a copy keeps the space, and a run without undo keeps none', async () => {
  const replies = [proposes('rm one'), proposes('rm two'), says('Done.')];
  const options = { project: { one: '', two: '' }, answers: ['approve', 'approve_without_undo'] };
  const { conversation, home, of } = await converse(replies, options);
  for (const name of ['one', 'two']) truncateSync(join(home, 'app', name), 51e6);
  await conversation.send('free some space');
  expect(of('tool_result').map(({ output }) => /keeps 51 MB.*undo --purge/.test(output))).toEqual([true, false]);
  expect(bytesOnDisk(copiesOf(home))).toBeLessThan(52e6);
  expect((await undo(conversation)).reason).toBe('needs_approval');
  expect(of('proposal').at(-1).card.warnings[0]).toContain('`rm two`, cannot be undone: it was run without undo');
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandLine, lastMessage } from '../../support/cli.js';
import { converse } from '../../support/conversation.js';
import { proposes, says } from '../../support/scripted-ollama.js';

const models = [{ name: 'small:1', show: { model_info: { 'general.parameter_count': 3e9 } } }];
const flags = { yes: true };
const disputes = (of) => of('notice').flatMap(({ message, disputesReply }) => (disputesReply ? message : []));

test('a small model that claims a change is sent back, and then makes it', async () => {
  const replies = [says("I've made the necessary change."), says('```bash\ntouch made\n```'), says("I've created it.")];
  const { conversation, ollama, of } = await converse(replies, { models, flags });
  expect(await conversation.send('make the marker')).toBe('complete');
  expect(disputes(of)).toEqual(['Not so: nothing has been changed.']);
  expect(lastMessage(ollama.requests[1])).toMatch(/nothing has been changed/);
});

test('a figure that is made up again is marked again, and the turn ends', async () => {
  const replies = [proposes('echo 0'), says('North has 523.'), says('North has 523.')];
  const { conversation, of } = await converse(replies, { models, flags });
  expect(await conversation.send('add it up')).toBe('complete');
  expect(disputes(of)).toEqual(Array(2).fill(expect.stringMatching(/^Unverified: 523 is in no output/)));
});

test('`ask` marks it in a pipe, on stderr and in its events, and never shows the imitated result', async () => {
  const replies = [proposes('echo 0'), says('north 523\nsouth 610\n[exit code 0]\n')];
  const { ask, run } = await commandLine([...replies, ...replies]);
  const { of } = await ask(['--yes', 'add it up']);
  expect(of('notice')).toMatchObject([{ message: expect.stringContaining('523 and 610'), disputes_reply: true }]);
  const { stdout, stderr } = await run(['ask', '--yes', 'add it up']);
  expect(stdout).toMatch(/^north 523\nsouth 610\n+\[panemate: Unverified: 523 and 610 [^\n]*\]\n$/);
  expect(stderr).toContain('Unverified: 523 and 610');
});

test('a reply that is only an imitated result is asked for again', async () => {
  const { conversation, of } = await converse([says('Result:\n12\n[exit code 0]'), says('I cannot tell.')]);
  expect(await conversation.send('count them')).toBe('complete');
  expect(of('text').map(({ text }) => text)).toEqual(['I cannot tell.']);
});

test('a claim that comes with its call is marked before the card', async () => {
  const { conversation, events } = await converse([[...says('Commit successful.'), ...proposes('git commit -m x')]]);
  await conversation.send('commit this');
  const told = events.filter(({ type, disputesReply }) => disputesReply || type === 'proposal');
  expect(told).toMatchObject([{ message: 'Not so: nothing has been changed yet.' }, { type: 'proposal' }]);
});

test.each([
  ['port = 80', 'port=80\n', ['Not so: nothing has been changed.']],
  ['port=80', 'port=90\n', []],
])('an edit in place of %j is believed only if the file changed', async (pattern, left, marks) => {
  const replies = [proposes(`sed -i.old 's/${pattern}/port=90/' a.ini`), says('The port has been changed.')];
  const { conversation, of, home } = await converse(replies, { flags, files: { 'a.ini': 'port=80\n' } });
  await conversation.send('change the port');
  expect([readFileSync(join(home, 'a.ini'), 'utf8'), disputes(of)]).toEqual([left, marks]);
  expect(/a\.ini did not change/.test(of('tool_result')[0].output)).toBe(marks.length > 0);
});

test.each([
  ['*.bak', ['Not so: nothing has been changed.']],
  ['*.tmp', []],
])('a deletion of %s is believed only if a file went', async (pattern, marks) => {
  const replies = [proposes(`find . -name '${pattern}' -delete`), says('I have deleted them.')];
  const { conversation, of } = await converse(replies, { answers: ['approve'], project: { 'a.tmp': 'x' } });
  await conversation.send('delete the leftovers');
  expect([of('tool_result')[0].status, disputes(of)]).toEqual(['ok', marks]);
});

import { expect, test } from 'vitest';
import { needsFiles } from '../../../src/features/files/advisers.js';
import { lastMessage } from '../../support/cli.js';
import { converse } from '../../support/conversation.js';
import { says } from '../../support/scripted-ollama.js';

const files = { 'notes.md': 'first', 'my docs/plan b.txt': 'second', '.env': 'A=hunter2', big: 'word\n'.repeat(9000) };

const session = () => converse([says('Seen.')], { files });

test('@ puts files and folders before the request, and tells what it left out', async () => {
  const { conversation, ollama, of } = await session();
  await conversation.send('compare @notes.md, @my\\ docs/plan\\ b.txt (@"my docs") @.env @note.md @types/node me@big');
  expect(lastMessage(ollama.requests[0]).match(/<file[\s\S]*<\/file>/)[0]).toBe(
    '<file path="notes.md">\nfirst\n</file>\n<file path="my docs/plan b.txt">\nsecond\n</file>\n' +
      '<file path="my docs">\nmy docs/plan b.txt\n</file>',
  );
  expect(of('notice').map(({ message }) => message)).toEqual([
    expect.stringContaining('.env holds credentials'),
    expect.stringContaining('Did you mean notes.md?'),
  ]);
});

test('@ tells which files are cut', async () => {
  const { conversation, of } = await session();
  await conversation.send('compare @big and @notes.md');
  expect(of('notice')).toMatchObject([{ message: expect.stringMatching(/^Not all of @big fits/) }]);
});

test('/add puts a file in the conversation, within the budget, and calls no model', async () => {
  const { slash, conversation, ollama } = await session();
  await expect(slash('/add ')).rejects.toThrow('/add FILE');
  await expect(slash('/add notes.md absent')).rejects.toThrow('no such file');
  expect(await slash('/add my docs/plan b.txt')).toBe('Added my docs/plan b.txt.');
  expect(await slash('/add notes.md big')).toMatch(/Not all of it fits/);
  await conversation.send('go');
  const [first, second] = ollama.requests[0].messages
    .filter(({ role }) => role === 'user')
    .map(({ content }) => content);
  expect(first).toContain('second');
  expect(second).toMatch(/first[\s\S]{4000,6000}read again with start_line/);
});

test('paths complete from the folder of the shell', async () => {
  const open = await session();
  expect(await open.session.complete('see @')).toEqual(['big', 'my\\ docs/', 'notes.md']);
  expect(await open.session.complete('see @~/.e')).toEqual(['~/.env']);
  expect(await open.session.complete('see @absent/')).toEqual([]);
  expect(await open.session.complete('/add big my\\ docs/p')).toEqual(['big my\\ docs/plan\\ b.txt']);
});

test.each([
  ['change the port in config/app.yml to 3000', true],
  ['add an alias to my .bashrc', true],
  ['remove the debug lines from src/main.py', true],
  ['write a bash script that rotates logs', true],
  ['where is parseArgs defined?', true],
  ['delete old.log', false],
  ['change the permissions of run.sh', false],
  ['update node.js', false],
  ['set the remote to https://example.com/a.git', false],
  ['list the biggest files here', false],
])('%s: the file tools are offered: %s', (request, expected) => {
  expect(needsFiles(request)).toBe(expected);
});

test('a request that needs the file tools gets them at once', async () => {
  const { conversation, ollama } = await session();
  await conversation.send('fix the typo in notes.md');
  expect(ollama.requests[0].tools.map((tool) => tool.function.name)).toContain('edit_file');
});

import { execSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { factsFor } from '../../src/facts/facts.js';
import { describeSystem } from '../../src/facts/system.js';
import { Workspace } from '../../src/facts/workspace.js';
import { facts as feature } from '../../src/features/facts/feature.js';
import { SMALL } from '../features/jobs/support.js';
import { lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { xlsx } from '../support/documents.js';
import { scratchFolder, testHome, writeFiles } from '../support/home.js';
import { says } from '../support/scripted-ollama.js';

function project(files) {
  const { home, env } = testHome({ 'outside.txt': 'not yours' });
  const cwd = join(home, 'app');
  writeFiles(cwd, files);
  const told = async (request, output) => {
    const workspace = new Workspace(cwd, env, new AbortController().signal);
    const facts = await factsFor(request, workspace, output && { command: 'x', output });
    return facts.map(({ text }) => text).join('\n');
  };
  return { told, cwd, home, env };
}

test('a named file gives its head, and a named folder its names, however the file was saved', async () => {
  const { told, cwd } = project({ 'data/sales.csv': '', 'logs/a.log': '', 'logs/old one.log': '', 'my list.txt': 'x' });
  writeFileSync(join(cwd, 'data/sales.csv'), Buffer.from('\ufeffregion,sum\r\nnorth,1\r\nsouth,2\r\n', 'utf16le'));
  expect(await told('totals in sales.csv?')).toBe('data/sales.csv begins:\n```\nregion,sum\nnorth,1\n```');
  expect(await told('gzip the logs.')).toBe('logs/ holds: "old one.log", a.log');
  expect(await told('sort my list.txt')).toContain('my list.txt holds:');
});

test.each([
  'what is a symlink?',
  'move notes.txt to the desktop',
  'make notes.txt executable',
  'npm install chalk',
  'encrypt notes.txt',
])('"%s" needs no facts', async (request) => expect(await project({ 'notes.txt': 'x' }).told(request)).toBe(''));

test('a folder is found by its bare name, spaces and all', async () => {
  const { told } = project({ 'My Old Photos/a.jpg': '', 'img/b.jpg': '' });
  expect(await told('what is in My Old Photos?')).toBe('My Old Photos/ holds: a.jpg');
  expect(await told('what is in img?')).toBe('img/ holds: b.jpg');
});

test('a request that needs no fact or job asks the shell for nothing', async () => {
  const { conversation, shell } = await converse([says('A.')], { project: { 'a.csv': 'x,y' }, models: SMALL });
  const facts = vi.spyOn(shell, 'facts');
  expect(await conversation.send('what fills this disk?')).toBe('complete');
  expect(facts).not.toHaveBeenCalled();
});

test('a failure is read ahead without a word to the shell, where the user may be typing', async () => {
  const { cwd, env } = project({ 'a.py': 'oops\n' });
  const failures = { open: [{ command: 'x', output: 'File "a.py", line 1' }] };
  const thread = { failures, history: [], offeredTools: { find: () => ({}) } };
  const scope = { shell: { facts: vi.fn() }, environment: env, thread, signal: new AbortController().signal };
  const { facts } = await feature.start().advisers[0].foresee({ cwd }, scope);
  expect([facts, scope.shell.facts.mock.calls]).toEqual([['a.py:\n```python\noops\n```'], []]);
});

test('nothing private or outside the project is told, by name, by link or by an error', async () => {
  const { told, cwd, home } = project({ '.env': 'KEY=1', id_rsa: 'key', 'prod.tfvars': 'a = 1' });
  symlinkSync(join(home, 'outside.txt'), join(cwd, 'link.txt'));
  expect(await told('look at prod.tfvars, .env, ./id_rsa, link.txt, ../outside.txt and /etc/')).toBe('');
  expect(await told('why?', '.env:1: bad\nlink.txt:1: bad\n../outside.txt:1: bad')).toBe('');
});

const PADDING = '# padding\n'.repeat(50);

test.each([
  ['Traceback (most recent call last):\n  File "main.py", line 1\n  File "my lib/sum.py", line 52, in add'],
  ['    at add (CWD/my lib/sum.py:52:3)\n    at node:internal/main:1:1'],
  ['make: *** [Makefile:1: test] Error 1\n  File "CWD/tests/test_sum.py", line 3, in test_add\nAssertionError'],
  ['tests/test_sum.py:3: AssertionError'],
  ['sum.py: line 52: bad'],
  ['FAIL add: expected 3, got -1'],
])('the failure %j leads to the function at fault', async (output) => {
  const { told, cwd } = project({
    Makefile: 'test:',
    'my lib/sum.py': `${PADDING}def add(a, b):\n    return a - b\n\n\ndef other():\n    pass\n`,
    'tests/test_sum.py': 'def test_add():\n    got = add(1, 2)\n    assert got == 3\n',
  });
  const source = 'my lib/sum.py, from line 51:\n```python\ndef add(a, b):\n    return a - b\n```';
  expect(await told('why did that fail', output.replace('CWD', cwd))).toBe(source);
  expect(await told('what day is it', output)).toBe('');
});

test('a file that could not be parsed is at fault, and not its reader', async () => {
  const { told } = project({ 'app.py': 'json.load(open("app.json"))\n', 'app.json': '{"a": 1,}\n' });
  const output = 'Traceback:\n  File "app.py", line 1\njson.decoder.JSONDecodeError: Expecting name: line 1 column 9';
  expect(await told('why?', output)).toBe('app.json:\n```json\n{"a": 1,}\n```');
});

test('a merge in progress and the test command are told when they are asked about', async () => {
  const { told, cwd, env } = project({ 'a.txt': '1\n', 'package.json': '{"scripts":{"test":"x"}}' });
  const commit = 'git add . && git commit -qm x';
  const script = `git init -q && git config user.name T && git config user.email t@example.com && ${commit} &&
    git checkout -qb side && echo 2 > a.txt && ${commit} && git checkout -q - && echo 3 > a.txt && ${commit}`;
  execSync(`${script} && ! git merge side`, { cwd, env });
  expect(await told('finish the merge')).toBe('A git merge is in progress, with conflicts in a.txt.');
  expect(await told('run the tests')).toBe('The tests run with `npm run test`.');
});

test('the system is named with its own package manager', () => {
  const folder = scratchFolder({ release: 'PRETTY_NAME="Fedora Linux 41"\n' });
  for (const name of ['brew', 'dnf']) writeFileSync(join(folder, name), '', { mode: 0o755 });
  const on = (platform) => describeSystem({ PATH: folder }, platform, join(folder, 'release'));
  expect(on('linux')).toBe('The system is Fedora Linux 41, and its package manager is dnf.');
  expect(on('darwin')).toBe('The system is macOS, and its package manager is brew.');
});

test('a conversation tells a fact once, and leaves out what ran in another project', async () => {
  const { conversation, ollama, shell, cwd } = await converse([says('A.'), says('B.')], {
    project: { 'a.csv': 'x,y' },
  });
  const ran = (command, cwd) => ({ command, cwd, exitCode: 0, output: 'seen', outputSeen: 'whole' });
  const commands = [ran('far', '/srv/other'), ran('near', join(cwd, 'src')), ran('last', cwd)];
  shell.takeActivity = async () => [{ commands: commands.splice(0) }];
  for (const request of ['what is in a.csv', 'and a.csv now']) await conversation.send(request);
  const [first, second] = ollama.requests.map(lastMessage);
  expect(first.match(/^\$ \w+|x,y/gm)).toEqual(['$ near', '$ last', 'x,y']);
  expect(second).not.toContain('x,y');
});

test('a table that commands cannot read as it is comes with one that prints it', async () => {
  const book = xlsx({
    S: [
      ['day', 'sum'],
      [{ value: 45_322, format: 'd/m/yy' }, 2.5],
    ],
  });
  const { told } = project({ 'a.xlsx': book, 'b.csv': 'Report\n\nday;sum\n31.01.2024;2,5\n' });
  for (const name of ['a.xlsx', 'b.csv']) {
    expect(await told(`plot ${name}`)).toContain(
      `read ${name}\` prints it as plain CSV. A table of 1 row and 2 columns: day (date), sum (number). It begins:\n\`\`\`\nday,sum\n2024-01-31,2.5`,
    );
  }
});

test('a question about the project gets its names, what its README says, and a test command that is installed', async () => {
  const { told, env } = project({
    'README.rst': 'shop\n====\n\n.. image:: a b c d\n\nSells fruit to people.\n',
    'setup.py': 'tests_require = ["pytest"]\n',
    'test_shop.py': 'import unittest\n',
  });
  env.PATH = scratchFolder();
  expect(await told('what is this project, and how do I run the tests?')).toBe(
    'The tests run with `python3 -m unittest`.\nThis folder holds: README.rst, setup.py, test_shop.py\nREADME.rst says: Sells fruit to people.',
  );
});

test('of the functions that a failed test calls, the one changed since the last commit comes first', async () => {
  const source = (last) =>
    ['a', 'b', 'c'].map((name) => `def ${name}():\n    return ${name === 'c' ? last : 1}\n${'#\n'.repeat(5)}`).join('');
  const { told, cwd, env } = project({ 'm.py': source(1), 'test_m.py': 'assert a() + b() + c() == 3\n' });
  execSync('git init -q && git add . && git -c user.name=T -c user.email=t@example.com commit -qm Start', { cwd, env });
  writeFileSync(join(cwd, 'm.py'), source(2));
  expect(await told('why?', 'File "test_m.py", line 1\nAssertionError')).toMatch(
    /^m.py, from line 15:\n```python\ndef c/,
  );
});

test('an error that gives only a line is of the file that the command was fed', async () => {
  const { cwd, env } = project({ 'q.sql': 'SELEC 1;\n' });
  const failed = { command: 'sqlite3 a.db < q.sql', output: 'Parse error near line 1: near "SELEC": syntax error' };
  const [fact] = await factsFor('why?', new Workspace(cwd, env, new AbortController().signal), failed);
  expect(fact.text).toBe('q.sql:\n```sql\nSELEC 1;\n```');
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { noSandbox } from '../eval/support.js';
import { commandLine, lastMessage, startPanemate } from '../support/cli.js';
import { says } from '../support/scripted-ollama.js';

const files = { 'p/logs/a.log': 'one\ntwo\n', 'p/logs/keep.txt': 'Kept\n', 'p/notes.txt': 'three\n' };

async function cmd(wish, commands, { flags = [], ...options } = {}) {
  const replies = commands.map((command) => says(`\`\`\`bash\n${command}\n\`\`\``));
  const { env, ollama, home } = await commandLine(replies, { files, ...options });
  const { stdout, stderr, status } = await startPanemate(['cmd', ...flags, wish], { env, cwd: join(home, 'p') }).ended;
  const bodies = ollama.requests.map((body) => JSON.stringify(body));
  expect(new Set(bodies).size).toBe(bodies.length);
  return { command: stdout.trim(), stderr, status, requests: ollama.requests, home };
}

test('a slip is mended with no second request, and the user is told', async () => {
  const { command, stderr, requests } = await cmd('files over 1 kB', ['find . -size +1KB']);
  expect(command).toBe('find . -size +1k');
  expect(stderr).toContain('Mended: a size is');
  expect(requests).toHaveLength(1);
  expect(requests[0].tools).toBeUndefined();
});

test('the model is told the columns of a table that is named, and nothing of a file that is only handled', async () => {
  expect(lastMessage((await cmd('add up the lines of logs/a.log', ['echo 2'])).requests[0])).toContain('one\ntwo');
  expect(lastMessage((await cmd('sort notes.txt', ['sort notes.txt'])).requests[0])).toBe('sort notes.txt');
});

test('a block that is twice left open still gives its command', async () => {
  const { run } = await commandLine([says('```bash\nuptime\n'), says('```bash\nuptime\n')]);
  expect((await run(['cmd', 'load'])).stdout).toBe('uptime\n');
});

describe.skipIf(noSandbox)('with a rehearsal', () => {
  test('a faulty command goes back with its error, and others are then drawn', async () => {
    const tried = ['cat absent.md', 'cat absent.md', 'cat missing.md', 'cat notes.txt'];
    const { command, requests, stderr } = await cmd('show my notes', tried);
    expect(command).toBe('cat notes.txt');
    expect(stderr).toContain('Trying others');
    expect(lastMessage(requests[1])).toContain('absent.md: No such file');
    expect(requests.map(({ options }) => options.temperature > 0)).toEqual([false, false, true, true]);
  });

  test.each([
    ['a search for the words asked for that finds none', 'is "four" in notes.txt', 'grep four notes.txt'],
    ['a check that fails', 'are they the same', 'cmp notes.txt logs/a.log'],
    ['a deletion that finds nothing to delete', 'delete the backups', "find . -name '*.bak' -delete"],
  ])('%s is the answer', async (_, wish, written) => {
    expect(await cmd(wish, [written, 'ls'])).toMatchObject({ command: written, requests: { length: 1 } });
  });

  test('a command that did harm in its rehearsal is not given, though there is no other', async () => {
    const { command, status, stderr } = await cmd('delete the .log files', Array(4).fill('rm logs/*'));
    expect([command, status, stderr]).toEqual([
      '',
      1,
      expect.stringContaining('is not offered. It also deletes keep.txt.'),
    ]);
  });

  test('a file that is written is not looked for in another folder', async () => {
    const { command } = await cmd('sort keep.txt in place', Array(4).fill('sort -o keep.txt keep.txt'));
    expect(command).toBe('sort -o keep.txt keep.txt');
  });

  test('a command that finds nothing gives way to one that does, unless that leaves the request', async () => {
    const [empty, astray, right] = ["grep -r 'two too' logs", 'ls', 'grep -r two logs'];
    expect((await cmd('look for "two" among the records', [empty, astray, right])).command).toBe(right);
  });

  test.each([
    ['delete everything in logs/', 'rm -r logs', 'rm logs/*', 'itself'],
    ['delete the .log files', 'rm logs/*', 'rm logs/*.log', "'*.log'"],
    ['count the words of notes.txt', 'wc -w notes.txt > n; cat n', 'wc -w notes.txt', 'write no file'],
    ['copy notes.txt to b.txt', 'mv notes.txt b.txt', 'cp notes.txt b.txt', 'Delete and move nothing'],
    ['print my id', 'echo $USER_ID', 'echo $UID', '$USER_ID is not set'],
  ])('"%s" is not met by `%s`', async (wish, wrong, right, cure) => {
    const { command, requests, home } = await cmd(wish, [wrong, right]);
    expect(command).toBe(right);
    expect(lastMessage(requests[1])).toContain(cure);
    expect(existsSync(join(home, 'p/logs/a.log'))).toBe(true);
  });

  test('a file that is named without its folder is found, with no second request', async () => {
    expect(await cmd('sort keep.txt', ['sort keep.txt'])).toMatchObject({
      command: 'sort logs/keep.txt',
      requests: { length: 1 },
    });
  });

  test('a model on another machine hears nothing of it, and the user gets a warning', async () => {
    const options = { models: [{ name: 'big:cloud' }], flags: ['--model', 'big:cloud'] };
    const { requests, stderr } = await cmd('show my notes', ['cat absent.md', 'cat notes.txt'], options);
    expect(requests).toHaveLength(1);
    expect(stderr).toContain('Rehearsed: cat: absent.md');
  });

  test('that is turned off, the first command stands', async () => {
    const options = { env: { PANEMATE_REHEARSE: 'off' } };
    expect((await cmd('show my notes', ['cat absent.md', 'cat notes.txt'], options)).command).toBe('cat absent.md');
  });
});

import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandLine } from '../support/cli.js';
import { proposes, says } from '../support/scripted-ollama.js';

test('`check` rates and previews a command, runs none of it and needs no model', async () => {
  const files = { 'logs/a': 'aa', 'logs/b': 'b', '.config/panemate/config.toml': '[commands]\ndeny = ["ls *"]\n' };
  const { run, home } = await commandLine([], { files, env: { OLLAMA_HOST: '127.0.0.1:1' } });
  const [json, denied, misused] = await Promise.all([
    run(['check', '--json', '--', 'rm', '-rf', 'logs']),
    run(['check', '--', 'ls logs']),
    run(['check', 'rm', '-rf', 'logs']),
  ]);
  expect(JSON.parse(json.stdout)).toEqual({
    risk: 'danger',
    reasons: ['deletes folders with all that is in them', 'deletes logs'],
    preview: ['deletes 2 files, 3 B'],
    undo: { possible: true, note: 'can be undone' },
  });
  expect(denied).toMatchObject({
    status: 0,
    stdout: 'read\n  would be refused: your settings deny `ls *`\n  lists files\n',
  });
  expect(misused).toMatchObject({ status: 2, stderr: expect.stringContaining('Put the command after --') });
  expect(existsSync(join(home, 'logs/a'))).toBe(true);
});

test('`undo` goes back a command at a time, and overwrites a later change only with --yes', async () => {
  const replies = [proposes('echo new > notes'), proposes('rm draft'), says('Done.')];
  const { run, home } = await commandLine(replies, { files: { notes: 'old\n', draft: 'words' } });
  const read = (name) => readFileSync(join(home, name), 'utf8');
  expect(await run(['ask', '--yes', 'tidy up'])).toMatchObject({ status: 0 });
  appendFileSync(join(home, 'notes'), 'later\n');

  expect(await run(['undo'])).toMatchObject({ status: 0, stdout: 'Undid `rm draft` (restores draft).\n' });
  expect(read('draft')).toBe('words');
  expect(await run(['undo'])).toMatchObject({ status: 3, stderr: expect.stringContaining('later changes to notes') });
  expect(read('notes')).toBe('new\nlater\n');
  expect(await run(['undo', '--yes'])).toMatchObject({ status: 0 });
  expect(read('notes')).toBe('old\n');
  expect(await run(['undo'])).toMatchObject({ status: 1, stderr: expect.stringContaining('nothing to undo') });
  expect(await run(['redo'])).toMatchObject({ status: 0, stdout: 'Redid `echo new > notes` (restores notes).\n' });
  expect(read('notes')).toBe('new\nlater\n');
});

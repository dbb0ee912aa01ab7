import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shellWithCopilot } from '../support/copilot.js';
import { missing } from '../support/programs.js';
import { proposes, says } from '../support/scripted-ollama.js';

async function inProject(replies, files, rc = '') {
  const tmux = await shellWithCopilot('bash', replies, { files, rc: `cd work\n${rc}`, columns: 220 });
  const path = (name) => join(tmux.home, 'work', name);
  return { ...tmux, path, has: (name) => existsSync(path(name)) };
}

/** A busy machine can make any command a long one, whose undo shows its list first. */
async function undo(copilot, line = '/undo') {
  copilot.enter(line);
  await copilot.waitFor(/Undid|\[y\] undo/);
  if (!copilot.screen().includes('Undid')) await copilot.answer('y');
  await copilot.waitFor('Undid');
}

describe.skipIf(missing('tmux', 'bash'))('in the pane', () => {
  test('a record closes when the command ends, though another request ended the wait', async () => {
    const script = 'touch ../started; until test -e ../free; do sleep 0.02; done; gzip big.log; touch ../ended\n';
    const files = { 'work/big.log': 'lines\n', 'work/pack.sh': script };
    const { home, open, path, has } = await inProject([proposes('sh pack.sh'), says('Meanwhile.')], files);
    const copilot = await open('ai pack the log');
    await copilot.waitFor('can be undone in ~/work');
    await copilot.answer('y');
    await expect.poll(() => existsSync(join(home, 'started'))).toBe(true);
    copilot.enter('and another thing');
    await copilot.waitFor('Meanwhile.');
    copilot.enter('/undo');
    await copilot.waitFor('`sh pack.sh` still runs');
    writeFileSync(join(home, 'free'), '');
    await expect.poll(() => existsSync(join(home, 'ended'))).toBe(true);
    await undo(copilot);
    expect([readFileSync(path('big.log'), 'utf8'), has('big.log.gz')]).toEqual(['lines\n', false]);
    copilot.enter('/redo');
    await copilot.waitFor('Redid');
    expect([has('big.log'), has('big.log.gz')]).toEqual([false, true]);
  });

  test('a deletion that is confirmed after Esc is undone', async () => {
    const { shell, open, has } = await inProject(
      [proposes('rm notes.txt')],
      { 'work/notes.txt': 'a' },
      "alias rm='rm -i'",
    );
    const copilot = await open('ai delete my notes');
    await copilot.answer('y');
    await shell.waitFor(/remove.*notes\.txt/);
    copilot.press('Escape');
    await copilot.waitFor('stopped');
    shell.enter('y');
    await expect.poll(() => has('notes.txt')).toBe(false);
    await undo(copilot);
    expect(has('notes.txt')).toBe(true);
  });

  test('/undo at an open card withdraws it and acts now, here on the whole task', async () => {
    const replies = [proposes('touch one'), proposes('touch two'), proposes('touch three')];
    const { open, has } = await inProject(replies, { 'work/a': '' });
    const copilot = await open('ai make three files');
    for (const name of ['one', 'two']) {
      await copilot.waitFor(`touch ${name}`);
      await copilot.answer('y');
      await expect.poll(() => has(name)).toBe(true);
    }
    await copilot.waitFor('touch three');
    await undo(copilot, '/undo task');
    expect(['one', 'two', 'three'].filter(has)).toEqual([]);
    expect(copilot.screen()).not.toContain('[n] no');
  });
});

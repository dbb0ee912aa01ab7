import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SMALL, writes } from '../features/jobs/support.js';
import { shellWithCopilot } from '../support/copilot.js';
import { writeFiles } from '../support/home.js';
import { missing } from '../support/programs.js';

test.skipIf(missing('tmux'))('a failure after `clear` is fixed in the pane, and a plan loses a step', async () => {
  const replies = [writes('sh', 'count=2'), writes('bash', 'touch one\ntouch two\ntouch three')];
  const { shell, open, home } = await shellWithCopilot('bash', replies, { server: { models: SMALL } });
  writeFiles(home, { 'app/run.sh': 'set -e\ncount = 2\necho "got $count"\n' });
  shell.enter('cd app');
  shell.enter('clear; bash run.sh');
  await shell.waitFor('command not found');
  const copilot = await open();

  copilot.enter('fix it');
  await copilot.waitFor('count=2');
  await copilot.answer('y');
  await copilot.waitFor('$ bash run.sh');
  await copilot.answer('y');
  await copilot.waitFor('now passes');
  await shell.waitFor('got 2');

  copilot.enter('create one, then create two and three');
  await copilot.waitFor('A plan of 3 steps');
  await copilot.answer(' \r');
  await copilot.waitFor('Step 1 of 2');
  await copilot.answer('y');
  await copilot.waitFor('Step 2 of 2');
  await copilot.answer('y');
  await copilot.waitFor('Ran 2 steps');
  expect(['one', 'two', 'three'].map((name) => existsSync(join(home, 'app', name)))).toEqual([false, true, true]);
});

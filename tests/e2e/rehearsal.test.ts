import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellWithCopilot } from '../support/copilot.js';
import { missing, PANEMATE } from '../support/programs.js';
import { proposes, says } from '../support/scripted-ollama.js';
import { enterCommand } from '../support/shells.js';

test.skipIf(missing('tmux', 'bash', 'bwrap'))(
  'the pane sends a fault back, shows what the next command did with the shell’s alias, and then what really changed',
  async () => {
    const replies = [proposes('echo 3000 | put conf/port'), proposes('echo 3000 | put port'), says('Changed.')];
    const { open, home } = await shellWithCopilot('bash', replies, {
      env: { PANEMATE_REHEARSE: '' },
      rc: "alias put='tee'",
      files: { port: '8080\n' },
    });
    const pane = await open();
    pane.enter('use port 3000');
    await pane.waitFor(/Sent back.*changed port\n.*-8080.*\+3000.*printed 3000/s);
    expect(readFileSync(join(home, 'port'), 'utf8')).toBe('8080\n');
    await pane.answer('y');
    await pane.waitFor(/changed port, as rehearsed.*Changed\./s);
  },
);

test.skipIf(missing('tmux', 'bash', 'bwrap'))('the cards of `fix` and `ask` are rehearsed, and fill in', async () => {
  const replies = [proposes('sleep 2.1; touch late')];
  const options = { env: { PANEMATE_REHEARSE: '' }, files: { 'notes.txt': 'buy milk\n' } };
  const { shell } = await shellWithCopilot('bash', replies, options);
  await enterCommand(shell, 'cat ntoes.txt');
  shell.enter('fix');
  await shell.waitFor(/┆ printed buy milk.*›/s);
  await enterCommand(shell, 'n');
  shell.enter(`'${process.execPath}' '${PANEMATE}' ask go`);
  await shell.waitFor(/touch late.*┆ created late\n \[y\] run/s);
  expect(shell.history()).not.toContain('rehearsing');
});

import { describe, expect, onTestFinished, test } from 'vitest';
import { isOnBattery } from '../../src/system/battery.js';
import { openMailbox } from '../../src/terminal/copilot-pane/mailbox.js';
import { shellWithCopilot } from '../support/copilot.js';
import { missing } from '../support/programs.js';
import { enterCommand } from '../support/shells.js';
import { slowModel } from '../support/slow-model.js';

const WIDE = { columns: 200 };
const block = (command) => `\`\`\`bash\n${command}\n\`\`\``;

describe.skipIf(missing('tmux'))('a slow model', () => {
  test("the key for a command leaves the pane's conversation in the cache", async () => {
    const { reads, says, server } = slowModel();
    const replies = [says('A pointer.'), says(block('du -sh')), says('Another name.')];
    const { shell, open, ollama } = await shellWithCopilot('bash', replies, {
      ...WIDE,
      server,
      rc: 'export PANEMATE_REHEARSE=off',
    });
    const copilot = await open();
    await expect.poll(() => reads.length).toBe(1);
    copilot.enter('what is a symlink?');
    await copilot.waitFor('A pointer.');
    shell.type('size of the folder');
    shell.press('M-k');
    await shell.waitFor('du -sh');
    const seen = reads.length;
    copilot.enter('what is a hard link?');
    await copilot.waitFor('Another name.');
    expect(reads.slice(seen).join('')).not.toMatch(/symlink|You work in/);
    expect(JSON.stringify(ollama.requests[2])).not.toContain('size of the folder');
  });

  test('the key for a command does not wait for a copilot that never answers', async () => {
    const { says, server } = slowModel();
    const options = { server, rc: 'export PANEMATE_REHEARSE=off' };
    const { shell, run } = await shellWithCopilot('bash', [says(block('du -sh'))], options);
    let visits = 0;
    const mailbox = await openMailbox(() => visits++);
    onTestFinished(mailbox.close);
    run('set-option', '-p', '-t', shell.id, '@panemate_driver', mailbox.address);
    shell.type('size of the folder');
    shell.press('M-k');
    await shell.waitFor('du -sh');
    expect(visits).toBe(1);
  });

  test('a failure and the source that it names are read before the question', async ({ skip }) => {
    skip(await isOnBattery({}));
    const { reads, says, server } = slowModel();
    const files = { 'app/.git/HEAD': '', 'app/run.sh': 'total=3\nsumm "$total"\n' };
    const { shell, open } = await shellWithCopilot('bash', [says('A typo.')], { ...WIDE, server, files });
    await enterCommand(shell, 'cd app');
    const copilot = await open();
    await enterCommand(shell, 'bash run.sh');
    await expect.poll(() => reads.join('')).toContain('summ "$total"');
    copilot.press('C-o');
    await copilot.waitFor('A typo.');
    expect(reads.at(-1).trim()).toBe('Why did that fail?');
  });

  test('output that was only to be shown is not read back', async () => {
    const { says, server } = slowModel();
    const replies = [says(block('echo one two')), says(block('echo three')), says('One word.')];
    const { open, ollama, shell } = await shellWithCopilot('bash', replies, { ...WIDE, server });
    const copilot = await open();
    copilot.enter('show two words');
    await copilot.answer('y');
    await copilot.waitFor('exit code 0');
    copilot.enter('print a word and say how many there are');
    await copilot.waitFor('echo three');
    await copilot.answer('y');
    await copilot.waitFor('One word.');
    expect(ollama.requests[1].messages.at(-1).content).toContain('print a word');
    expect(shell.screen()).toMatch(/^one two$/m);
  });
});

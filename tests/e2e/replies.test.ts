import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lastMessage } from '../support/cli.js';
import { shellWithCopilot } from '../support/copilot.js';
import { missing, PANEMATE } from '../support/programs.js';
import { proposes, says } from '../support/scripted-ollama.js';
import { enterCommand } from '../support/shells.js';

// With no bare letters, the keys may come at any pace. The pause itself is tested with a clock that is handed in.
const files = { '.config/panemate/config.toml': 'bare_letters = false' };
const REPLIES = [proposes('touch wrong'), proposes('touch right'), says('Made.')];
const made = (home) => ['wrong', 'right'].filter((name) => existsSync(join(home, name)));
const asks = (shell, command) =>
  expect.poll(shell.screen).toMatch(new RegExp(`\\$ ${command}\n.*\\(then enter\\)\n ›`, 's'));

async function reply(pane, text) {
  pane.press(text[0]);
  await pane.waitFor(`› ${text[0]}`);
  pane.enter(text.slice(1));
}

describe.skipIf(missing('tmux', 'bash'))('a reply declines the card, and reaches the model whole', () => {
  test('in the pane', async () => {
    const { ollama, home, open } = await shellWithCopilot('bash', REPLIES, { files });
    const copilot = await open('ai make a file');
    await copilot.waitFor(/\(then enter\).*waiting for your answer/s);
    await reply(copilot, 'you picked the wrong file');
    await copilot.waitFor('$ touch right');
    await copilot.answer('yes\r');
    await copilot.waitFor('Made.');
    expect(lastMessage(ollama.requests[1])).toMatch(/(^|\n)you picked the wrong file$/);
    expect(made(home)).toEqual(['right']);
  });

  test('in ask, whose events still end with one done', async () => {
    const { shell, ollama, home } = await shellWithCopilot('bash', REPLIES, { files });
    shell.enter(`'${process.execPath}' '${PANEMATE}' ask --json make a file >events; echo "status $?"`);
    await asks(shell, 'touch wrong');
    await reply(shell, 'no, the other one');
    await asks(shell, 'touch right');
    shell.enter('y');
    await shell.waitFor('status 0');
    const events = readFileSync(join(home, 'events'), 'utf8').trim().split('\n').map(JSON.parse);
    expect(events.flatMap(({ choice, reason }) => choice ?? reason ?? [])).toEqual(['decline', 'approve', 'complete']);
    expect(lastMessage(ollama.requests[1])).toMatch(/(^|\n)no, the other one$/);
    expect(made(home)).toEqual(['right']);
  });

  test('in fix, also when a rule found the repair', async () => {
    const { shell, ollama, home } = await shellWithCopilot('bash', REPLIES, { files });
    await enterCommand(shell, 'tuoch a');
    shell.enter('fix');
    await asks(shell, 'touch a');
    await reply(shell, 'actually...');
    await asks(shell, 'touch wrong');
    await reply(shell, 'no, the other one');
    await asks(shell, 'touch right');
    shell.enter('y');
    await expect.poll(() => made(home)).toEqual(['right']);
    expect(lastMessage(ollama.requests[1])).toMatch(
      /tuoch a.*`touch a`.*actually\.{3}\n.*`touch wrong`.*no, the other one$/s,
    );
  });
});

import { EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from 'node-pty';
import { describe, expect, onTestFinished, test } from 'vitest';
import { commandLine, lastMessage } from '../support/cli.js';
import { shellWithCopilot } from '../support/copilot.js';
import { missing, PANEMATE } from '../support/programs.js';
import { chatLine, proposes, says } from '../support/scripted-ollama.js';

/** The command on a dumb terminal, with every byte that it writes there. */
async function onDumbTerminal(args, replies, files) {
  const { env, home, ollama } = await commandLine(replies, { files, env: { PANEMATE_REHEARSE: 'off' } });
  const pty = spawn(process.execPath, [PANEMATE, ...args], { name: 'dumb', env, cwd: home });
  let [written, seen] = ['', 0];
  pty.onData((text) => {
    written += text;
  });
  const ended = new Promise((resolve) => pty.onExit(({ exitCode }) => resolve(exitCode)));
  onTestFinished(() => pty.kill('SIGKILL'));
  /** Waits for new output that matches, and then types. */
  async function after(pattern, keys = '') {
    await expect.poll(() => written.slice(seen)).toMatch(pattern);
    seen = written.length;
    pty.write(keys);
  }
  return { after, ended, home, ollama, written: () => written };
}

const QUESTION = /Answer .*\.\r\n> $/;
const NO_PLAIN_TEXT = /\r(?!\r*\n)|[^\P{Cc}\r\n\b]/u;

test('a whole conversation on a dumb terminal, with no tmux, is text that only grows', async () => {
  const endless = (_, response) => void response.write(chatLine({ content: 'On and \x1b[2Jon' }));
  const replies = [proposes('touch wrong'), proposes('rm -rf ~/.ssh'), endless];
  const { after, ended, home, ollama, written } = await onDumbTerminal([], replies, { '.ssh/config': '' });
  await after(/> $/, 'go onn\x7f\r');
  await after(QUESTION, '\r');
  await after(QUESTION, 'e\r');
  await after(/new text.*\r\n> $/, `printf '\\033[31mName:\\033[0m '; read -r a; touch "$a"\r`);
  await after(QUESTION, 'y\r');
  await after(/Name: $/, 'right\r');
  await after(/yes: run.*\r\n> $/, 'y\r');
  await after(/whole word yes[\s\S]*> $/, 'leave that\r');
  await after(/On and/, '\x03');
  await after(/Stopped\.\r\n> $/, '/clear\r');
  await after(/begins\.\r\n> $/, '/resume\r');
  await after(/ 1\. \w{8} .*go on\r\n.*\r\n> $/, '1\r');
  await after(/Going on with[\s\S]*> $/, '/connect gemini\r');
  await after(/not shown\.\r\n> $/, 'some-key\x03');
  await after(/nothing was saved\.\r\n> $/, '\x04');
  expect(await ended).toBe(0);
  expect(['wrong', 'right'].map((name) => existsSync(join(home, name)))).toEqual([false, true]);
  expect(lastMessage(ollama.requests[2])).toMatch(/leave that$/);
  expect(written()).not.toMatch(NO_PLAIN_TEXT);
  expect(written()).not.toContain('some-key');
});

test('an answer that was begun before its card approves nothing', async () => {
  const user = new EventEmitter();
  const typed = once(user, 'typed');
  const { after, home } = await onDumbTerminal([], [() => typed.then(() => proposes('touch ran')), says('Done.')]);
  await after(/> $/, 'go\r');
  await after(/go\r\n/, 'y');
  await after(/y$/);
  user.emit('typed');
  await after(/Answer .*\r\n> y$/, '\r');
  await after(/does not count[\s\S]*> $/);
  expect(existsSync(join(home, 'ran'))).toBe(false);
});

test('`ask` on a dumb terminal takes the typed yes as a line', async () => {
  const files = { '.ssh/config': '' };
  const { after, ended, home, written } = await onDumbTerminal(
    ['ask', 'go'],
    [proposes('rm -rf ~/.ssh'), says('Gone.')],
    files,
  );
  await after(/yes: run.*\r\n> $/, 'yes\r');
  expect([await ended, existsSync(join(home, '.ssh'))]).toEqual([0, false]);
  expect(written()).not.toMatch(NO_PLAIN_TEXT);
});

test('lines from a pipe are taken in turn, and approve nothing unseen', async () => {
  const { run, home, ollama } = await commandLine([says('Hello.'), proposes('touch ran')]);
  const { status, stdout } = await run(['--plain'], 'hi\r\n/status\nmake a file\ny\n/mode plan');
  expect(stdout).toMatch(/› hi\nHello\.\n.*confirm[\s\S]*\$ touch ran[\s\S]*does not count[\s\S]*Mode plan/);
  expect([status, ollama.requests.length, existsSync(join(home, 'ran'))]).toEqual([0, 2, false]);
});

describe.skipIf(missing('tmux'))('in tmux', () => {
  test('--plain opens beside the shell, runs there, and lives through Ctrl-C', async () => {
    const replies = [proposes("touch a; sh -c 'echo begun; exec sleep 600'"), says('It was cut short.')];
    const { shell, pane, paneIds, home } = await shellWithCopilot('bash', replies);
    shell.enter(`'${process.execPath}' '${PANEMATE}' open --plain make files`);
    await expect.poll(paneIds).toHaveLength(2);
    const copilot = pane(paneIds()[1]);
    await copilot.waitFor(/Answer y: run.*\n>/);
    copilot.enter('y');
    await shell.waitFor(/^begun/m);
    await copilot.waitFor('Running');
    copilot.press('C-c');
    await copilot.waitFor('interrupted after');
    await copilot.waitFor(/cut short\.\n>/);
    expect(existsSync(join(home, 'a'))).toBe(true);
    copilot.enter('/undo');
    await expect.poll(() => existsSync(join(home, 'a'))).toBe(false);
  });
});

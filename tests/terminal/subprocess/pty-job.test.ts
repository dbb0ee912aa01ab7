import xterm from '@xterm/headless';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startShell, userTerminal } from './running.js';

test('shows a prompt live, passes on the answer, and gives the terminal back', async () => {
  const terminal = userTerminal();
  const echo = vi.fn();
  const outcome = startShell({ terminal, echo }).run(
    'read -rsp "Password: " word </dev/tty; printf "got %s" $((word * 2))',
  );
  await expect.poll(terminal.shown).toBe('Password: ');
  expect(terminal.input.isRaw).toBe(true);
  terminal.input.write('21\r');
  expect(await outcome).toMatchObject({ exitCode: 0, output: 'Password: got 42' });
  expect(terminal.shown()).toBe('Password: got 42\r\n');
  expect([terminal.input.isRaw, terminal.input.isPaused()]).toEqual([false, true]);
  expect(echo).not.toHaveBeenCalled();
});

test("follows the terminal's size", async () => {
  const terminal = userTerminal();
  const outcome = startShell({ terminal }).run('stty size; read; stty size');
  await expect.poll(terminal.shown).toContain('30 100');
  Object.assign(terminal.output, { columns: 50, rows: 20 }).emit('resize');
  terminal.input.write('\r');
  expect((await outcome).output).toBe('30 100\n\n20 50\n');
});

test('Ctrl-Z cannot strand a command, and Ctrl-C interrupts it', async () => {
  const terminal = userTerminal();
  const outcome = startShell({ terminal }).run('echo ready; read; echo on; read');
  await expect.poll(terminal.shown).toContain('ready');
  terminal.input.write('\x1a\r');
  await expect.poll(terminal.shown).toContain('on');
  terminal.input.write('\x03');
  expect((await outcome).state).toBe('interrupted');
});

test.each([
  ['is missing', () => Promise.reject(new Error('Cannot find module'))],
  ['cannot spawn', () => ({ spawn: () => expect.fail('posix_spawnp failed') })],
])('runs on pipes and still shows the output when node-pty %s', async (_, module) => {
  vi.doMock('node-pty', module);
  onTestFinished(() => vi.doUnmock('node-pty'));
  const terminal = userTerminal();
  expect(await startShell({ terminal }).run('test -t 1 || echo piped')).toMatchObject({ output: 'piped\n' });
  expect(terminal.shown()).toBe('piped\n');
});

test('gives the main screen back when a full-screen program is cut short', async () => {
  const terminal = userTerminal();
  const abort = new AbortController();
  const outcome = startShell({ terminal }).run(`printf 'before\\n\\033[?1049hfull'; read`, { signal: abort.signal });
  await expect.poll(terminal.shown).toContain('full');
  abort.abort();
  await outcome;
  const screen = new xterm.Terminal({ allowProposedApi: true });
  await new Promise((resolve) => screen.write(terminal.shown(), resolve));
  expect(screen.buffer.active.getLine(0).translateToString(true)).toBe('before');
});

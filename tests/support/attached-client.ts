import { expect, onTestFinished } from 'vitest';

/** Runs a program on a pseudo-terminal, as a user's terminal would. */
export async function inTerminal([program, ...args], { env, cwd, columns = 160, rows = 41 }) {
  const { spawn } = await import('node-pty');
  const pty = spawn(program, args, { env, cwd, cols: columns, rows, name: env.TERM });
  let printed = '';
  let status = null;
  pty.onData((text) => {
    printed += text;
  });
  pty.onExit(({ exitCode }) => {
    status = exitCode;
  });
  onTestFinished(() => pty.kill());
  return {
    type: (text) => pty.write(text),
    /** The prefix, then panemate's key. */
    pressKey: () => pty.write('\x02a'),
    resize: (newColumns, newRows) => pty.resize(newColumns, newRows),
    printed: () => printed,
    status: () => status,
  };
}

/** Attaches a real client to a server of `startTmux`. Key bindings work only through one. */
export async function attachClient({ socket, env, run }, { columns } = {}) {
  const { TMUX, TMUX_PANE, ...outside } = env;
  // Without this, tmux takes keys that come in one piece for a paste.
  run('set-option', '-g', 'assume-paste-time', '0');
  const terminal = await inTerminal(['tmux', '-S', socket, 'attach'], { env: outside, columns });
  const activePane = () => run('list-clients', '-F', '#{pane_id}');
  await expect.poll(activePane).not.toBe('');
  return { ...terminal, activePane };
}

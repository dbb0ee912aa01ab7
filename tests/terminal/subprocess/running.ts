import { spawnSync } from 'node:child_process';
import { PassThrough } from 'node:stream';
import { SubprocessShell } from '../../../src/terminal/subprocess/subprocess-shell.js';
import { testHome } from '../../support/home.js';
import { which } from '../../support/programs.js';

/** The user's end of a terminal. The command's end is a real pseudo-terminal. */
export function userTerminal() {
  const input = Object.assign(new PassThrough(), {
    isRaw: false,
    setRawMode(isRaw) {
      input.isRaw = isRaw;
      return input;
    },
  });
  const output = Object.assign(new PassThrough(), { columns: 100, rows: 30 });
  let shown = '';
  output.setEncoding('utf8').on('data', (text) => {
    shown += text;
  });
  return { input, output, shown: () => shown };
}

export function startShell({ program = 'bash', files = {}, env: extraEnv = {}, ...options } = {}) {
  const { home, env } = testHome(files);
  const environment = { ...env, SHELL: which(program), ...extraEnv };
  const shell = new SubprocessShell({ environment, cwd: home, timeoutMs: 60_000, ...options });
  const never = new AbortController().signal;
  const run = async (command, runOptions = {}) =>
    shell.run(command, { place: await shell.place(), signal: never, interrupt: never, onWait() {}, ...runOptions });
  return { home, shell, run, cwd: async () => (await shell.place()).cwd };
}

/** A process that has ended but that nobody has reaped counts as gone. */
export function isAlive(pid) {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();
  return state !== '' && !state.startsWith('Z');
}

import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { runProgram } from '../../../system/run.js';

export interface TtyModes {
  /** The kernel collects whole lines: no line editor or full-screen program is reading. */
  isCanonical: boolean;
  echoes: boolean;
  /** Readline turns this off, and `read -n` does not. */
  mapsReturn: boolean;
}

/** Undefined when the terminal is gone. */
export async function readModes(tty: string): Promise<TtyModes | undefined> {
  const stty = await withTty(tty, constants.O_RDONLY, (fd) =>
    runProgram('/bin/sh', ['-c', 'command -p stty -a'], {
      environment: {},
      keepsPath: true,
      stdio: [fd, 'pipe', 'ignore'],
    }),
  );
  const flags = stty?.stdout.split(/\s+/) ?? [];
  if (flags.length < 2) return undefined;
  return { isCanonical: flags.includes('icanon'), echoes: flags.includes('echo'), mapsReturn: flags.includes('icrnl') };
}

/** tmux takes it from there: it flags the window and rings its clients, as the user's options say. */
export function ringBell(tty: string): void {
  withTty(tty, constants.O_WRONLY, (fd) => writeSync(fd, '\x07'));
}

function withTty<Result>(tty: string, access: number, use: (fd: number) => Result): Result | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(tty, access | constants.O_NOCTTY | constants.O_NONBLOCK);
    return use(fd);
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

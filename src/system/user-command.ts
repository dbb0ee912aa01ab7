// Starts the sh script that supervises a user's approved command. It leads a process group, and its PATH is the user's.
import type { Readable } from 'node:stream';
import type { IPty } from 'node-pty';

type Variables = Record<string, string>;

/** With no terminal and no input. */
export async function startOnPipe(
  args: string[],
  env: Variables,
): Promise<{ pid: number; output: Readable; unref(): void }> {
  const { execa } = await import('execa');
  const child = execa('/bin/sh', args, {
    cwd: '/',
    env,
    extendEnv: false,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
    buffer: false,
    reject: false,
  });
  if (child.pid === undefined) throw new Error((await child).originalMessage);
  return { pid: child.pid, output: child.stdout, unref: () => child.unref() };
}

/** Rejects where node-pty, which is optional, is missing. */
export async function startOnTerminal(args: string[], env: Variables, [cols, rows]: [number, number]): Promise<IPty> {
  const { spawn } = await import('node-pty');
  return spawn('/bin/sh', args, { cwd: '/', env, cols, rows, encoding: null });
}

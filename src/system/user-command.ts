// Starts the sh script that supervises a user's approved command. It leads a process group, and its PATH is the user's.
import { chmodSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import type { IPty } from 'node-pty';
import { Failure } from '../core/failure.js';

type Variables = Record<string, string>;

/** With no terminal. Its input is `lifeline`, which closes however this process ends. */
export async function startOnPipe(
  args: string[],
  env: Variables,
): Promise<{ pid: number; lifeline: Writable; output: Readable; unref(): void }> {
  const { execa } = await import('execa');
  const child = execa('/bin/sh', args, {
    cwd: '/',
    env,
    extendEnv: false,
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
    buffer: false,
    reject: false,
  });
  if (child.pid === undefined) throw new Error((await child).originalMessage);
  return { pid: child.pid, lifeline: child.stdin, output: child.stdout, unref: () => child.unref() };
}

/** Rejects where node-pty, which is optional, is missing. */
export async function startOnTerminal(args: string[], env: Variables, [cols, rows]: [number, number]): Promise<IPty> {
  const { spawn } = await import('node-pty');
  const manifest = createRequire(import.meta.url).resolve('node-pty/package.json');
  makeExecutable(join(manifest, '../prebuilds', `${process.platform}-${process.arch}`, 'spawn-helper'));
  return spawn('/bin/sh', args, { cwd: '/', env, cols, rows, encoding: null });
}

/** node-pty 1.1.0 starts each program on macOS through a helper that it ships without the execute bit. */
export function makeExecutable(helper: string): void {
  const mode = statSync(helper, { throwIfNoEntry: false })?.mode;
  if (mode === undefined || mode & 0o100) return;
  try {
    chmodSync(helper, mode | 0o111);
  } catch (cause) {
    throw new Failure('failed', `${helper} may not be run`, { cause, cure: 'Give it `sudo chmod +x`.' });
  }
}

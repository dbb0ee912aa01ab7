import { messageOf } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { sendSignal } from './process-table.js';
import { startProgram } from './run.js';

/** Descriptor 3 closes when this process ends, however it ends. The watcher then kills its whole group. */
const TETHER = '(read -r _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&-';
const FLUSH_MS = 500;
const MAX_ERROR_CHARACTERS = 32_000;

export interface TetheredOptions {
  environment: Environment;
  cwd: string;
  input?: string | Uint8Array;
  onOutput?(bytes: Buffer): void;
  /** Sends Ctrl-C, which leaves it a moment to write out what it holds. */
  interrupt?: AbortSignal;
  kill: AbortSignal;
}

export interface Ended {
  /** Absent when a signal ended it. */
  status?: number;
  /** The last of it. */
  stderr: string;
}

/** Runs a program that must not outlive panemate, and neither must its children. Never rejects. */
export function runTethered(command: readonly string[], options: TetheredOptions): Promise<Ended> {
  const { environment, cwd, input, onOutput, interrupt, kill } = options;
  if (kill.aborted || interrupt?.aborted) return Promise.resolve({ stderr: '' });
  return new Promise<Ended>((resolve, reject) => {
    const stdio = Array<'pipe'>(4).fill('pipe');
    const child = startProgram('/bin/sh', ['-c', TETHER, 'sh', ...command], {
      environment,
      cwd,
      stdio,
      detached: true,
    });
    const ended = new AbortController();
    let stderr = '';
    const signalAll = (name: NodeJS.Signals): void => {
      if (child.pid && !ended.signal.aborted) sendSignal(-child.pid, name);
    };
    const end = (): void => {
      signalAll('SIGKILL');
      ended.abort();
      child.stdio[3]?.destroy();
    };
    const endSoon = (): void => {
      signalAll('SIGINT');
      setTimeout(end, FLUSH_MS).unref();
    };
    kill.addEventListener('abort', end, { signal: ended.signal });
    interrupt?.addEventListener('abort', endSoon, { signal: ended.signal });
    child.on('error', reject).on('exit', end);
    child.on('close', (status) => resolve({ status: status ?? undefined, stderr }));
    child.stdout?.on('data', (bytes) => onOutput?.(bytes));
    child.stderr?.setEncoding('utf8').on('data', (text) => {
      stderr = (stderr + text).slice(-MAX_ERROR_CHARACTERS);
    });
    child.stdio[3]?.on('error', () => {});
    child.stdin?.on('error', () => {}).end(input);
  }).catch((error) => ({ stderr: messageOf(error) }));
}

// Starts every program that panemate runs for itself. A user's approved command starts in user-command.ts.
import { type ChildProcess, type StdioOptions, spawn, spawnSync } from 'node:child_process';
import { messageOf } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { findProgram, trustedPath } from './programs.js';

export type { ChildProcess };

export interface StartOptions {
  /** Its PATH loses what a project could supply, both to find the program and for the program's own use. */
  environment: Environment;
  /** Folders of the projects that the work is for, if the shell or this process may stand elsewhere. */
  workFolders?: string[];
  /** For a PATH that has been filtered already, or that goes on to the user's own shell. */
  keepsPath?: boolean;
  /** Runs it in `/`, with only HOME and PATH: it reads no BASH_ENV, and its messages are in English. */
  isolated?: boolean;
  cwd?: string;
  stdio?: StdioOptions;
  /** In a session of its own, so that it outlives our terminal. */
  detached?: boolean;
  signal?: AbortSignal;
}

export interface RunOptions extends StartOptions {
  input?: string | Uint8Array;
  /** Node gives a child a socket as its input, which cannot be opened as /dev/stdin, and which fish 3 refuses. */
  needsPipe?: boolean;
  timeoutMs?: number;
  /** Of both streams together. */
  maxBytes?: number;
  /** Gets both streams as they come. */
  onOutput?(text: string): void;
}

export interface Ran {
  /** Absent when it did not start, or was ended. `fault` then says why. */
  status?: number;
  fault?: string;
  timedOut?: boolean;
  stdout: string;
  stderr: string;
}

const MAX_BYTES = 2 ** 28;
const LAST_OUTPUT_MS = 500;
const SYNC_TIMEOUT_MS = 5000;
/** Older versions of macOS have no C.UTF-8. */
const UTF8_LOCALE = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
const THROUGH_PIPE = 'command -p cat | "$0" "$@"';

/** `program` is a name or a path. Throws when no program has that name. */
export function startProgram(program: string, args: readonly string[], options: StartOptions): ChildProcess {
  const { stdio, detached, signal } = options;
  return spawn(fileOf(program, options), args, { ...settingOf(options), stdio, detached, signal });
}

/** Runs it to its end, or to a limit. Never rejects. */
export function runProgram(program: string, args: readonly string[], options: RunOptions): Promise<Ran> {
  const { input, needsPipe, timeoutMs, maxBytes = MAX_BYTES, onOutput } = options;
  const ran: Ran = { stdout: '', stderr: '' };
  let timer: NodeJS.Timeout | undefined;
  const running = new Promise<Pick<Ran, 'status' | 'fault' | 'timedOut'>>((resolve, reject) => {
    const start: StartOptions = { stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'], ...options };
    const child = needsPipe
      ? startProgram('/bin/sh', ['-c', THROUGH_PIPE, fileOf(program, options), ...args], start)
      : startProgram(program, args, start);
    let cut: { fault: string; timedOut?: boolean } | undefined;
    const stop = (why: typeof cut): void => {
      if (child.kill('SIGKILL')) cut ??= why;
    };
    if (timeoutMs !== undefined) timer = setTimeout(stop, timeoutMs, { fault: 'it took too long', timedOut: true });
    let bytes = 0;
    for (const name of ['stdout', 'stderr'] as const) {
      child[name]?.setEncoding('utf8').on('data', (text: string) => {
        bytes += Buffer.byteLength(text);
        if (bytes > maxBytes) {
          cut ??= { fault: 'it printed too much' };
          return stop(cut);
        }
        ran[name] += text;
        onOutput?.(text);
      });
    }
    // What it left running may hold its output open, as a tmux server before 3.2 does. What has arrived is read first.
    const letGo = (): unknown => setImmediate(() => [child.stdout?.destroy(), child.stderr?.destroy()]);
    child.on('error', reject).on('exit', () => setTimeout(letGo, LAST_OUTPUT_MS).unref());
    child.on('close', (status, signal) => resolve(cut ?? (status === null ? { fault: String(signal) } : { status })));
    // It may exit before it has read everything.
    child.stdin?.on('error', () => {}).end(input);
  });
  return running
    .catch((error) => ({ fault: messageOf(error) }))
    .then((end) => {
      clearTimeout(timer);
      return { ...ran, ...end };
    });
}

/** Blocks, so it is only for where nothing can be awaited. Undefined when the program did not start or end. */
export function outputOfSync(program: string, args: readonly string[], environment: Environment): string | undefined {
  try {
    const options = { ...settingOf({ environment }), encoding: 'utf8', timeout: SYNC_TIMEOUT_MS } as const;
    const { stdout, error } = spawnSync(fileOf(program, { environment }), args, options);
    return error ? undefined : stdout;
  } catch {
    return undefined;
  }
}

function fileOf(program: string, { environment, workFolders = [] }: StartOptions): string {
  const file = program.includes('/') ? program : findProgram(program, environment, ...workFolders);
  if (file) return file;
  throw new Error(`${program} is not installed`);
}

function settingOf({ environment, workFolders = [], keepsPath, isolated, cwd }: StartOptions): {
  env: Environment;
  cwd?: string;
} {
  const PATH = keepsPath ? environment.PATH : trustedPath(environment, ...workFolders);
  if (isolated) return { env: { HOME: environment.HOME, PATH, LC_CTYPE: UTF8_LOCALE }, cwd: '/' };
  return { env: { ...environment, PATH }, cwd };
}

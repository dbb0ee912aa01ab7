// What both kinds of update do: a new version is built and started in a folder of its own, before anything is replaced.
import { constants, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { isAllowed } from '../../system/names.js';
import { type RunOptions, runProgram } from '../../system/run.js';

export interface Update {
  /** The installed package. */
  root: string;
  environment: Environment;
  signal: AbortSignal;
  say(message: string): void;
}

export const UNCHANGED = 'The version that you had is still in place.';
export const REOPEN = 'Open copilots and shells keep the old one until you start them again.';

const SHOWN_LINES = 15;

/** Resolves to what the program printed. `what` begins the message of a failure. */
export async function step(
  { root, environment, signal }: Update,
  what: string,
  [program = '', ...args]: string[],
  options: Partial<RunOptions> = {},
): Promise<string> {
  const { status, fault, stdout, stderr } = await runProgram(program, args, {
    environment,
    signal,
    cwd: root,
    ...options,
  });
  if (status === 0) return stdout;
  const printed = (stderr.trim() || stdout.trim() || fault || `status ${status}`).split('\n').slice(-SHOWN_LINES);
  throw new Failure('failed', `${what}:\n${printed.map((line) => `  ${line}`).join('\n')}\n${UNCHANGED}`);
}

/** Resolves to its version. `--help` loads every command's definition. */
export async function expectToStart(job: Update, folder: string): Promise<string> {
  const start = (flag: string): Promise<string> =>
    step(job, 'The new version does not start', [process.execPath, join(folder, 'bin/panemate.js'), flag]);
  await start('--help');
  return (await start('--version')).trim();
}

export function requireWritable(...folders: string[]): void {
  const closed = folders.find((folder) => existsSync(folder) && !isAllowed(folder, constants.W_OK));
  if (closed)
    throw new Failure('failed', `You may not write to ${closed}. Run this as the user who installed panemate.`);
}

/** `parent` is on the package's own file system, so that what is built there moves into place by a rename. */
export async function inTrialFolder(parent: string, work: (folder: string) => Promise<string>): Promise<string> {
  const folder = join(parent, '.panemate-update');
  const clear = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  clear();
  mkdirSync(folder, { recursive: true });
  try {
    return await work(folder);
  } finally {
    clear();
  }
}

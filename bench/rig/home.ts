import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { shippedFile } from '../../src/config/paths.js';
import { afterRow } from './clean-up.js';
import { within } from './wait.js';

export const PANEMATE = [process.execPath, shippedFile('bin/panemate.js')];
export const SETTINGS = '.config/panemate/config.toml';

export type Files = Record<string, string>;

export interface Home {
  folder: string;
  env: Record<string, string>;
}

/** A home of its own, and an environment that holds nothing of the developer's but the PATH. */
export function newHome(files: Files = {}, env: Home['env'] = {}): Home {
  // A socket's path must be short.
  const folder = realpathSync(mkdtempSync('/tmp/pm-bench-'));
  afterRow(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  const home = {
    folder,
    env: {
      HOME: folder,
      PATH: process.env.PATH ?? '',
      LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
      TERM: 'xterm-256color',
      SHELL: which('bash') ?? 'bash',
      TMPDIR: folder,
      XDG_RUNTIME_DIR: folder,
      ...env,
    },
  };
  writeFiles(home, files);
  return home;
}

export function writeFiles({ folder }: Home, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

export function which(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
}

export interface Run {
  startedAt: number;
  took: number;
  stdout: string;
}

/** Runs a program with no terminal. One that fails has measured nothing, so that is an error. */
export async function run([program = '', ...args]: string[], { folder, env }: Home, input?: string): Promise<Run> {
  const startedAt = performance.now();
  const stdin = input === undefined ? 'ignore' : 'pipe';
  const child = spawn(program, args, { cwd: folder, env, detached: true, stdio: [stdin, 'pipe', 'pipe'] });
  afterRow(() => child.kill());
  child.stdin?.on('error', () => {}).end(input);
  const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => stream?.setEncoding('utf8').toArray());
  const [status] = await within(once(child, 'exit'), () => `${program} to end.`);
  const took = performance.now() - startedAt;
  if (status !== 0) throw new Error(`${[program, ...args].join(' ')} failed: ${(await stderr)?.join('').slice(-2000)}`);
  return { startedAt, took, stdout: (await stdout)?.join('') ?? '' };
}

export async function bareNode(home: Home): Promise<number> {
  return (await run([process.execPath, '-e', '0'], home)).took;
}

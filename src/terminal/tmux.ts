import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { basename, delimiter, dirname } from 'node:path';
import { Failure } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { findProgram, trustedPath } from '../system/programs.js';

const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const LAST_OUTPUT_MS = 500;
/** All that a client says when the server is too new for it, as one of 3.6 is for 3.3. */
const CANNOT_TALK = /^tmux: (?:server exited unexpectedly|protocol version mismatch)/;

interface Client {
  file: string;
  /** A pane that the client opens gets its PATH too. */
  env: Environment;
}

/** One tmux server: the one that `TMUX` in the environment names, or else the default. */
export class Tmux {
  readonly environment: Environment;
  private found: Client | undefined;

  constructor(environment: Environment) {
    this.environment = environment;
  }

  /** Throws a `Failure` when there is no tmux. */
  get client(): Client {
    if (this.found) return this.found;
    const file = findProgram('tmux', this.environment);
    if (!file) throw new Failure('failed', NO_TMUX);
    this.found = { file, env: { ...this.environment, PATH: trustedPath(this.environment) } };
    return this.found;
  }

  /** Runs tmux and resolves to what it printed, less the last newline. */
  async run(args: readonly string[], input?: string | Uint8Array): Promise<string> {
    const { client } = this;
    try {
      return await runClient(client, args, input);
    } catch (error) {
      if (!(error instanceof Failure) || !CANNOT_TALK.test(error.message)) throw error;
      const file = serverProgram(this.environment);
      if (!file || file === client.file) {
        throw new Failure('failed', `${error.message}. ${otherVersion(client)}`, { cause: error });
      }
      this.found = { file, env: { ...client.env, PATH: dirname(file) + delimiter + client.env.PATH } };
      return runClient(this.found, args, input);
    }
  }
}

function runClient({ file, env }: Client, args: readonly string[], input?: string | Uint8Array): Promise<string> {
  return new Promise((resolve, reject) => {
    // Without -u, tmux prints `_` for anything but ASCII when the locale is not UTF-8.
    const child = execFile(file, ['-u', ...args], { env, maxBuffer: MAX_REPLY_BYTES }, (error, stdout, stderr) => {
      if (error) reject(new Failure('failed', `tmux: ${stderr.trim() || error.message}`, { cause: error }));
      else resolve(stdout.replace(/\n$/, ''));
    });
    // A server before 3.2 never closes the output that a newer client hands it. What has arrived is read first.
    const letGo = (): unknown => setImmediate(() => [child.stdout?.destroy(), child.stderr?.destroy()]);
    child.on('exit', () => setTimeout(letGo, LAST_OUTPUT_MS).unref());
    // tmux may exit before it reads; the callback reports that.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The file that the server was started from. Only Linux tells. */
function serverProgram({ TMUX = '' }: Environment): string | undefined {
  try {
    const file = realpathSync(`/proc/${Number(TMUX.split(',').at(-2))}/exe`);
    return basename(file) === 'tmux' ? file : undefined;
  } catch {
    return undefined;
  }
}

function otherVersion({ file }: Client): string {
  return `If the server still runs, it is another version than ${file}: put its tmux first on the PATH.`;
}

const NO_TMUX =
  'tmux is not installed, or not on the PATH outside this project. Install it (`brew install tmux`, ' +
  '`sudo apt install tmux`), or use `panemate ask`, which needs none.';

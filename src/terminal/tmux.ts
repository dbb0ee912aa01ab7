import { realpathSync } from 'node:fs';
import { basename, delimiter, dirname } from 'node:path';
import { Failure } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { findProgram, trustedPath } from '../system/programs.js';
import { runProgram } from '../system/run.js';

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
    if (!file) throw new Failure('failed', NO_TMUX, { cure: GET_TMUX });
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
        throw new Failure('failed', `${error.message}.`, { cause: error, cure: otherVersion(client) });
      }
      this.found = { file, env: { ...client.env, PATH: dirname(file) + delimiter + client.env.PATH } };
      return runClient(this.found, args, input);
    }
  }
}

async function runClient({ file, env }: Client, args: readonly string[], input?: string | Uint8Array): Promise<string> {
  // Without -u, tmux prints `_` for anything but ASCII when the locale is not UTF-8.
  const { status, fault, stdout, stderr } = await runProgram(file, ['-u', ...args], {
    environment: env,
    keepsPath: true,
    input,
  });
  if (status === 0) return stdout.replace(/\n$/, '');
  const cause = fault ?? `${args[0]} ended with status ${status}`;
  throw new Failure('failed', `tmux: ${stderr.trim() || cause}`, { cause });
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

const NO_TMUX = 'tmux is not installed, or not on the PATH outside this project.';
const GET_TMUX = 'Install it (`brew install tmux`, `sudo apt install tmux`), or use `panemate ask`, which needs none.';

import { execFile } from 'node:child_process';
import { codeOf, Failure } from '../core/failure.js';
import type { Environment } from '../core/shell.js';

const MAX_REPLY_BYTES = 64 * 1024 * 1024;

/** One tmux server: the one that `TMUX` in the environment names, or else the default. */
export class Tmux {
  readonly environment: Environment;

  constructor(environment: Environment) {
    this.environment = environment;
  }

  /** Runs tmux and resolves to what it printed, less the last newline. */
  run(args: readonly string[], input?: string | Uint8Array): Promise<string> {
    return new Promise((resolve, reject) => {
      // Without -u, tmux prints `_` for anything but ASCII when the locale is not UTF-8.
      const options = { env: this.environment, maxBuffer: MAX_REPLY_BYTES };
      const child = execFile('tmux', ['-u', ...args], options, (error, stdout, stderr) => {
        if (!error) resolve(stdout.replace(/\n$/, ''));
        else if (codeOf(error) === 'ENOENT') reject(new Failure('failed', NO_TMUX));
        else reject(new Failure('failed', `tmux: ${stderr.trim() || error.message}`, { cause: error }));
      });
      // tmux may exit before it reads; the callback reports that.
      child.stdin?.on('error', () => {}).end(input);
    });
  }
}

const NO_TMUX =
  'tmux is not installed, or not on the PATH. Install it (`brew install tmux`, `sudo apt install tmux`), ' +
  'or use `panemate ask`, which needs none.';

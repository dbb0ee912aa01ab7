import { loadSettings } from '../config/settings.js';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { SetupInterrupted, terminalGuide } from './guide.js';
import { needsOf } from './needs.js';
import { prepareMachine } from './prepare-machine.js';

/** What `npm start` does before it runs panemate with `args`. Resolves to an exit status; 0 means go on. */
export async function firstRun(
  args: readonly string[],
  environment: Environment,
  acceptsAll: boolean,
): Promise<number> {
  // stdout is for the answer of the command that follows.
  const guide = terminalGuide({ acceptsAll, command: 'npm start --', output: process.stderr });
  try {
    // Ctrl-C ends the process as it is: every download resumes, and every install starts afresh.
    const { signal } = new AbortController();
    await prepareMachine(needsOf(args), { settings: loadSettings(environment), environment, guide, signal });
    return 0;
  } catch (error) {
    if (!(error instanceof Failure) && !codeOf(error)) throw error;
    guide.say(messageOf(error));
    return error instanceof SetupInterrupted ? 130 : 1;
  }
}

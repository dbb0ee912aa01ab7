import { setTimeout as pause } from 'node:timers/promises';
import { Failure } from '../../core/failure.js';
import { startProgram } from '../../system/run.js';
import type { Tmux } from '../tmux.js';
import { assertSupported, tmuxVersion } from '../tmux-version.js';
import { asArguments, runTogether } from './commands.js';
import { hookedShellCommand, keyCommands } from './loading.js';
import { type OpenRequest, openCopilot } from './open-copilot.js';
import { splitFlags } from './placement.js';

/** Of the key that tmux.conf binds, as `list-keys` prints it. */
const BINDING = /^bind-key +(?:-r +)?-T +prefix +a /m;
const RETRY_MS = 15;

/** Starts tmux in this terminal with a hooked shell and its copilot. Resolves to tmux's exit status. */
export async function openInNewSession(tmux: Tmux, request: OpenRequest): Promise<number> {
  await assertCanStart(tmux);
  const name = `panemate-${process.pid}`;
  // Attached from the start, the session has its true size, and survives `destroy-unattached`.
  const command = asArguments([['new-session', '-s', name, ...hookedShellCommand(tmux.environment)]]);
  // The user's shell gets the whole PATH.
  const client = startProgram(tmux.client.file, command, {
    environment: tmux.environment,
    keepsPath: true,
    stdio: 'inherit',
  });
  const ended = new Promise<number>((resolve, reject) => {
    client.on('error', reject).on('exit', (status) => resolve(status ?? 1));
  });

  const furnish = async (): Promise<void> => {
    while (!(await succeeds(tmux.run(['has-session', '-t', `=${name}`])))) {
      if (client.exitCode !== null || client.signalCode !== null) return;
      await pause(RETRY_MS);
    }
    // Asked for one key, tmux 3.7 succeeds whether or not it is bound.
    if (!BINDING.test(await tmux.run(['list-keys']))) await runTogether(tmux, keyCommands());
    await openCopilot(tmux, { ...request, pane: `=${name}:` });
  };
  // tmux has the screen, so a failure waits until it has gone.
  const [, furnished] = await Promise.allSettled([ended, furnish()]);
  if (furnished.status === 'rejected') throw furnished.reason;
  return ended;
}

async function assertCanStart(tmux: Tmux): Promise<void> {
  assertSupported(await tmuxVersion(tmux));
  const { stdin, stdout } = process;
  if (!stdin.isTTY || !stdout.isTTY) {
    throw new Failure('failed', 'The copilot needs a terminal. In a script or a pipe, use `panemate ask`.');
  }
  // One row is tmux's status line. A terminal that tells no size gets tmux's default.
  if (stdout.columns > 0) splitFlags({ columns: stdout.columns, rows: stdout.rows - 1 });
}

function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
}

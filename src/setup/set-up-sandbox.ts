import { Failure } from '../core/failure.js';
import type { SetupContext } from './context.js';
import { lookAtSandbox } from './doctor/sandbox.js';
import { SetupInterrupted } from './guide.js';
import { installProgram } from './programs/install-program.js';
import { findInstalled } from './programs/program-path.js';

/** All else works without a sandbox, so the lack of one does not fail set-up. */
export async function setUpSandbox(context: SetupContext): Promise<void> {
  const { environment, guide } = context;
  if (process.platform === 'linux' && !findInstalled('bwrap', environment)) {
    guide.say('With bubblewrap, panemate tries each command in a sandbox before it asks you.');
    try {
      await installProgram('bubblewrap', context);
    } catch (error) {
      if (!(error instanceof Failure) || error instanceof SetupInterrupted) throw error;
      return guide.say(error.message);
    }
  }
  const found = await lookAtSandbox(environment);
  guide.say(
    found.status === 'ok' ? `Commands are rehearsed by ${found.detail}.` : `For now, ${found.detail}. ${found.cure}`,
  );
}

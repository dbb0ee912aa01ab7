import { currentEnvironment } from '../../config/environment.js';
import { loadSettings } from '../../config/settings.js';
import { codeOf, Failure, messageOf } from '../../core/failure.js';
import type { SetupContext } from '../../setup/context.js';
import { SetupInterrupted, terminalGuide } from '../../setup/guide.js';
import { offerIntegration } from '../../setup/integration.js';
import { ensureTmux } from '../../setup/prepare-machine.js';
import { setUpModel } from '../../setup/set-up-model.js';
import { setUpSandbox } from '../../setup/set-up-sandbox.js';
import { setUpVoice } from '../../setup/set-up-voice.js';
import { HOOKED_SHELLS, type HookedShell, loginShell } from '../../setup/start-files.js';
import { EXIT } from '../exit-status.js';

/** `false` is the flag's `--no-` form. */
export interface SetupFlags {
  yes?: boolean;
  model?: string | false;
  shell?: HookedShell | false;
  tmux: boolean;
  test: boolean;
  sandbox: boolean;
  voice?: boolean;
}

/** A step that fails does not stop the others. */
export async function setup(flags: SetupFlags): Promise<number> {
  const environment = currentEnvironment();
  const guide = terminalGuide({ acceptsAll: flags.yes, command: 'panemate setup', output: process.stdout });
  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort());
  const context = { settings: loadSettings(environment), environment, guide, signal: stop.signal };
  let hasFailed = false;
  let hasAi = false;
  for (const step of stepsOf(flags, context, () => (hasAi = true))) {
    try {
      await step();
    } catch (error) {
      if (stop.signal.aborted || error instanceof SetupInterrupted) {
        guide.say(new SetupInterrupted().message);
        return EXIT.interrupted;
      }
      if (!(error instanceof Failure) && !codeOf(error)) throw error;
      guide.say(messageOf(error));
      hasFailed = true;
    }
    guide.say('');
  }
  if (guide.lackedTerminal) return EXIT.needsApproval;
  const next = hasAi ? 'In a new shell, type `ai` and a question.' : 'Type `panemate` to open the copilot.';
  guide.say(
    hasFailed
      ? 'Set-up is not complete. Put right what is above, and run it again.'
      : `Done. ${next} \`panemate doctor\` checks it all.`,
  );
  return hasFailed ? EXIT.failed : EXIT.done;
}

function stepsOf(
  { model, shell: named, tmux, test, sandbox, voice }: SetupFlags,
  context: SetupContext,
  onHooked: () => void,
): (() => Promise<void>)[] {
  if (voice) return [() => setUpVoice(context)];
  async function setUpShell(): Promise<void> {
    const shell = named || loginShell(context.environment);
    if (!shell) {
      const known = HOOKED_SHELLS.join(', ');
      return context.guide.say(`There are hooks for ${known}, and $SHELL is none of them. Name one with --shell.`);
    }
    if (await offerIntegration(shell, context)) onHooked();
  }
  async function setUpTmux(): Promise<void> {
    await ensureTmux(context);
    await offerIntegration('tmux', context);
  }
  return [
    ...(sandbox && context.settings.rehearse !== 'off' ? [() => setUpSandbox(context)] : []),
    ...(model === false ? [] : [() => setUpModel({ model, test }, context)]),
    ...(named === false ? [] : [setUpShell]),
    ...(tmux ? [setUpTmux] : []),
  ];
}

import { Failure, messageOf } from '../core/failure.js';
import { runTogether } from '../terminal/copilot-pane/commands.js';
import { keyCommands, LOADING_LINES } from '../terminal/copilot-pane/loading.js';
import { Tmux } from '../terminal/tmux.js';
import type { SetupContext } from './context.js';
import { putMarkedLine, stateOfLine } from './marked-line.js';
import { type Integration, startFileOf, startFiles } from './start-files.js';

/** Offers to add the program's one line to its start-up file, unless one of its files loads panemate already. */
export async function offerIntegration(program: Integration, { environment, guide }: SetupContext): Promise<void> {
  const line = LOADING_LINES[program]();
  const states = startFiles(program, environment).map((path) => ({ path, state: stateOfLine(path, line) }));
  const found = states.find(({ state }) => state !== 'absent');
  if (found && found.state !== 'outdated') return guide.say(`${found.path} loads panemate already.`);

  const path = found?.path ?? startFileOf(program, environment);
  const gives = program === 'tmux' ? 'the key `prefix a`' : 'the hooks, `ai`, `fix` and the hotkeys';
  guide.say(`This line gives ${program} ${gives}:\n  ${line}`);
  if (!(await guide.offer(found ? `Put it in place of the older one in ${path}?` : `Add it to ${path}?`))) return;
  try {
    putMarkedLine(path, line);
  } catch (error) {
    throw new Failure('failed', `${messageOf(error)} Add the line yourself, where that file comes from.`);
  }
  const isBound = program === 'tmux' && environment.TMUX && (await bindKey(new Tmux(environment)));
  guide.say(isBound ? 'Added. The key works now.' : `Added. It takes effect when ${program} next starts.`);
}

function bindKey(tmux: Tmux): Promise<boolean> {
  return runTogether(tmux, keyCommands()).then(
    () => true,
    () => false,
  );
}

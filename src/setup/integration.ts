import { Failure, messageOf } from '../core/failure.js';
import { runTogether } from '../terminal/copilot-pane/commands.js';
import { keyCommands, LOADING_LINES } from '../terminal/copilot-pane/loading.js';
import { Tmux } from '../terminal/tmux.js';
import type { SetupContext } from './context.js';
import { putMarkedLine } from './marked-line.js';
import { findLines, gapOf, type Integration, startFileOf } from './start-files.js';
import { OTHER_KEY, rivalBinding } from './tmux-key.js';

/** Offers to add the program's one line, unless one of its files has it. Resolves to whether it now loads panemate. */
export async function offerIntegration(program: Integration, context: SetupContext): Promise<boolean> {
  const { environment, guide } = context;
  const [found] = findLines(program, environment);
  if (found && found.state !== 'outdated') guide.say(`${found.path} loads panemate already.`);
  else if (!(await offerLine(program, found?.path, context))) return false;
  const gap = gapOf(program, environment);
  if (gap) guide.say(gap);
  return true;
}

async function offerLine(program: Integration, olderFile: string | undefined, context: SetupContext): Promise<boolean> {
  const { environment, guide } = context;
  const line = LOADING_LINES[program]();
  const path = olderFile ?? startFileOf(program, environment);
  const gives = program === 'tmux' ? 'the key `prefix a`' : 'the hooks, `ai`, `fix` and the hotkeys';
  guide.say(`This line gives ${program} ${gives}:\n  ${line}`);
  const rival = program === 'tmux' && !olderFile && (await rivalBinding(environment));
  if (rival) guide.say(`It would replace your own binding of that key, \`${rival}\`. ${OTHER_KEY}`);
  const question = olderFile ? `Put it in place of the older one in ${path}?` : `Add it to ${path}?`;
  if (!(await guide.offer(question, !rival))) return false;
  try {
    await putMarkedLine(path, line);
  } catch (error) {
    throw new Failure('failed', `${messageOf(error)} Add the line yourself, where that file comes from.`);
  }
  const isBound = program === 'tmux' && environment.TMUX && (await bindKey(new Tmux(environment)));
  guide.say(isBound ? 'Added. The key works now.' : `Added. It takes effect when ${program} next starts.`);
  return true;
}

function bindKey(tmux: Tmux): Promise<boolean> {
  return runTogether(tmux, keyCommands()).then(
    () => true,
    () => false,
  );
}

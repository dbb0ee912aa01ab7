import { currentEnvironment } from '../../config/environment.js';
import { shippedFile } from '../../config/paths.js';
import { openInNewSession } from '../../terminal/copilot-pane/new-session.js';
import { type OpenRequest, openCopilot } from '../../terminal/copilot-pane/open-copilot.js';
import { Tmux } from '../../terminal/tmux.js';

export interface OpenOptions {
  target?: string;
  question?: string;
  /** Set by the tmux key. */
  toggle?: boolean;
  driverArgs: string[];
}

export async function open({ target, question, toggle, driverArgs }: OpenOptions): Promise<number> {
  const environment = currentEnvironment();
  const tmux = new Tmux(environment);
  const request: OpenRequest = {
    // tmux's own "current" pane is the one with the focus, which may have moved on.
    pane: target ?? environment.TMUX_PANE,
    toggle,
    question: question?.trim() || undefined,
    // The key runs with the tmux server's environment, which is not the user's.
    environment: toggle ? undefined : environment,
    driverCommand: (pane) => [process.execPath, shippedFile('bin/panemate.js'), 'drive', '--target', pane],
    driverFlags: driverArgs,
  };
  if (!environment.TMUX && target === undefined) return openInNewSession(tmux, request);
  await openCopilot(tmux, request);
  return 0;
}

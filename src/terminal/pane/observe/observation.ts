import type { Wait } from '../../../core/shell.js';
import type { Pane, View } from '../pane.js';
import { foregroundJob, mayBeReading, type Process, processTree } from './processes.js';
import { isEditor, isPager } from './programs.js';
import { asksOutright, asksSecret, isPagerLine, mayAsk } from './prompts.js';
import { readModes, type TtyModes } from './tty.js';

/** What can be told of a pane from outside, at one moment. */
export interface PaneObservation extends View {
  tree: Process[];
  job: Process[];
  modes: TtyModes;
}

/** Undefined when the pane is gone. */
export async function lookAt(pane: Pane): Promise<PaneObservation | undefined> {
  const [view, modes, tree] = await Promise.all([
    pane.view().catch(() => {}),
    readModes(pane.tty),
    processTree(pane.pid),
  ]);
  return view && modes && tree.length > 0 ? { ...view, modes, tree, job: foregroundJob(tree) } : undefined;
}

/** What a command that has not ended waits for. Its last line counts only if it has stopped printing. */
export function waitOf({ job, modes, cursorLine, isAlternate }: PaneObservation, isQuiet: boolean): Wait {
  if (job.some(isEditor)) return 'editor';
  if (modes.isCanonical && !modes.echoes) return 'password';
  if (isAlternate || job.some(isPager)) return 'pager';
  if (!isQuiet) return 'running';
  if (asksSecret(cursorLine)) return 'password';
  if (!modes.isCanonical && isPagerLine(cursorLine)) return 'pager';
  return (asksOutright(cursorLine) || mayAsk(cursorLine)) && job.some(mayBeReading) ? 'question' : 'running';
}

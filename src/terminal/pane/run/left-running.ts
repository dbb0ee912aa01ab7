import type { RunOutcome } from '../../../core/shell.js';
import { isRunning } from '../../../system/process-table.js';
import { type Leftovers, lookUntil } from '../../leftovers/leftovers.js';
import type { PaneStream } from '../stream/pane-stream.js';

/** A command in an interactive shell on this machine. */
export interface Watched {
  shellPid: number;
  leftovers: Leftovers;
  /** Whether a mark has told its end. Asked after each piece of output. */
  hasEnded(): boolean;
  /** An end that no mark tells, or whose mark no longer arrives here. */
  seemsEnded(): boolean | Promise<boolean>;
}

const LOOK_AGAIN_MS = 200;

/** Adds to an outcome what outlasts the wait. */
export async function withLeftRunning(outcome: RunOutcome, stream: PaneStream, run: Watched): Promise<RunOutcome> {
  if (!('output' in outcome) || (outcome.state === 'still_running' && outcome.opened)) return outcome;
  const { shellPid, leftovers } = run;
  if (outcome.state !== 'still_running') {
    const leftRunning = await leftovers.jobsOf(shellPid);
    return leftRunning ? { ...outcome, leftRunning } : outcome;
  }
  const seen = await leftovers.beside(shellPid);
  // It may yet be suspended, or start a job in the background.
  const ended = untilPrompt(stream, run).then(async () => (await leftovers.jobsOf(shellPid, seen))?.ended);
  return { ...outcome, leftRunning: { pids: seen.map(({ pid }) => pid), ended } };
}

async function untilPrompt(stream: PaneStream, { shellPid, hasEnded, seemsEnded }: Watched): Promise<void> {
  const over = new AbortController();
  const isOver = async (): Promise<boolean> => over.signal.aborted || !isRunning(shellPid) || seemsEnded();
  const seen = lookUntil(() => isOver().catch(() => false), LOOK_AGAIN_MS);
  const marked = stream.until(hasEnded, Number.POSITIVE_INFINITY, over.signal);
  await Promise.race([seen, marked.then((isMarked) => (isMarked ? undefined : seen))]);
  over.abort();
}

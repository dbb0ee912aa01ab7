import { constants } from 'node:os';
import type { RunOptions, RunOutcome, Wait } from '../../../core/shell.js';
import { lookAt, type PaneObservation, waitOf } from '../observe/observation.js';
import { processTree } from '../observe/processes.js';
import type { PaneStream } from '../stream/pane-stream.js';
import type { Echo, OutputRecording } from '../stream/recording.js';
import { FocusSwitcher, ringIfAway } from './focus-switcher.js';

export type Ending =
  | { state: 'finished'; exitCode: number }
  | { state: 'interrupted' | 'answered' }
  | { state: 'did_not_start' | 'shell_gone'; reason: string }
  | { state: 'still_running'; wait: Wait; opened?: string };

/** A command that has started in a pane. */
export interface PaneJob {
  recording: OutputRecording;
  /** The end, as marks tell it. Asked after each piece of output, so it must be cheap. */
  ending(): Ending | undefined;
  /** An end that no mark tells. Asked when the pane is looked at. */
  endingSeen?(observation: PaneObservation, isQuiet: boolean): Ending | undefined;
}

export const PANE_CLOSED = { state: 'shell_gone', reason: 'the pane closed' } as const;
export const LONG_COMMAND_MS = 10_000;
const QUIET_MS = 200;
/** A program can begin to wait without printing, so a silent one is looked at again. */
const LOOK_AGAIN_MS = 1000;
const INTERRUPTED = 130;
const SUSPENDED = 128 + constants.signals.SIGTSTP;
/** fish leaves the status as it was. With no hooks its message comes after the last mark. */
const SUSPENDED_IN_FISH = /(?:fish: Job \d+, .* has stopped|\^Z)\s*$/;

/** Waits for a job to end, and meanwhile tells what it waits for. A mark ends the wait at once. */
export async function supervise(stream: PaneStream, job: PaneJob, options: RunOptions): Promise<RunOutcome> {
  const { pane } = stream;
  const { signal, interrupt } = options;
  const startedAt = performance.now();
  const attention = new FocusSwitcher(pane);
  let wait: Wait = 'running';
  let seen: Ending | undefined;
  let isOver = false;
  let wasInterrupted = false;
  const wake = new AbortController();

  function sendInterrupt(): void {
    if (job.ending()) return;
    wasInterrupted = true;
    pane.type('\x03').catch(() => {});
  }

  async function keepLooking(): Promise<void> {
    let lookedAt = startedAt;
    while (!isOver && !stream.isClosed) {
      const { pieces } = stream;
      await stream.until(() => false, QUIET_MS, wake.signal);
      if (isOver || (stream.pieces > pieces && performance.now() - lookedAt < LOOK_AGAIN_MS)) continue;
      const observation = await lookAt(pane);
      lookedAt = performance.now();
      if (isOver) return;
      const isQuiet = stream.pieces === pieces;
      seen = observation ? job.endingSeen?.(observation, isQuiet) : PANE_CLOSED;
      if (seen || !observation) return wake.abort();
      await noteWait(waitOf(observation, isQuiet), observation, isQuiet);
      await stream.until(() => stream.pieces > pieces, LOOK_AGAIN_MS, wake.signal);
    }
  }

  async function noteWait(now: Wait, observation: PaneObservation, isQuiet: boolean): Promise<void> {
    if (isQuiet && (now === 'question' || now === 'password')) job.recording.expect(echoOf(observation));
    if (now === wait) return;
    wait = now;
    if (now !== 'running') await attention.draw();
    if (!isOver) options.onWait(now);
  }

  options.onStart?.(() => job.recording.text());
  options.onWait(wait);
  if (interrupt.aborted) sendInterrupt();
  interrupt.addEventListener('abort', sendInterrupt);
  const looking = keepLooking();
  await stream.until(job.ending, Number.POSITIVE_INFINITY, AbortSignal.any([signal, wake.signal]));
  isOver = true;
  wake.abort();
  interrupt.removeEventListener('abort', sendInterrupt);

  const durationMs = Math.round(performance.now() - startedAt);
  let ending = job.ending() ?? seen ?? (stream.isClosed ? PANE_CLOSED : { state: 'still_running' as const, wait });
  if (ending.state === 'finished' || ending.state === 'answered') {
    const byUser = ending.state === 'finished' && ending.exitCode === INTERRUPTED && job.recording.showsInterrupt;
    if (wasInterrupted || byUser) ending = { state: 'interrupted' };
  }
  if (ending.state !== 'still_running' || ending.opened) {
    void looking.then(() => attention.release());
    if (durationMs >= LONG_COMMAND_MS) void ringIfAway(pane);
  }
  const output = await job.recording.text();
  if (ending.state === 'finished' && (ending.exitCode === SUSPENDED || SUSPENDED_IN_FISH.test(output.slice(-500)))) {
    const isStopped = (await processTree(pane.pid)).some((found) => found.isStopped);
    if (isStopped) return { state: 'suspended', output, durationMs };
  }
  return { ...ending, output, durationMs };
}

function echoOf({ modes }: PaneObservation): Echo {
  if (modes.isCanonical) return modes.echoes ? 'line' : 'nothing';
  return modes.echoes ? 'key' : 'line';
}

export function notStarted(reason: string): RunOutcome {
  return { state: 'did_not_start', reason, output: '', durationMs: 0 };
}

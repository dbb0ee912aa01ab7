import type { NotTyped, RunOptions, RunOutcome } from '../../../core/shell.js';
import { Leftovers } from '../../leftovers/leftovers.js';
import type { PromptCycle } from '../hooks/prompt-cycle.js';
import { readRecords } from '../hooks/records.js';
import { isSameProgram, type Tracker } from '../hooks/tracker.js';
import type { Widget, WidgetAnswer } from '../hooks/widget.js';
import type { PaneObservation } from '../observe/observation.js';
import { WITHHELD } from '../observe/private-lines.js';
import type { PaneStream } from '../stream/pane-stream.js';
import { withLeftRunning } from './left-running.js';
import { openedPrompt, seeOpenedPrompt } from './opened-prompt.js';
import { type Ending, notStarted, PANE_CLOSED, supervise } from './supervise.js';

export interface Hooks {
  stream: PaneStream;
  tracker: Tracker;
  widget: Widget;
}

const START_PATIENCE_MS = 10_000;
const EXITED = { state: 'shell_gone', reason: 'the shell exited' } as const;
const REPLACED = { state: 'shell_gone', reason: 'exec replaced the shell' } as const;

const REFUSALS: Partial<Record<WidgetAnswer['word'], string>> = {
  continuation: 'the shell has a continuation prompt open. Finish that line, or press Ctrl-C there',
  silent: "the shell's line editor did not answer",
  stale: 'the shell has just taken another command',
};

export function refusalOf({ word }: WidgetAnswer): NotTyped | undefined {
  const reason = REFUSALS[word];
  return reason === undefined ? undefined : { state: 'busy', reason };
}

/** Has the widget enter the command at this very prompt, or not at all. */
export async function runHooked(
  hooks: Hooks,
  turn: PromptCycle,
  command: string,
  options: RunOptions,
): Promise<RunOutcome> {
  const { stream, tracker, widget } = hooks;
  const leftovers = await Leftovers.fromNow();
  const answer = await widget.ask(turn, {
    action: 'run',
    text: command,
    signal: options.signal,
    onDone(): void {
      turn.approved = command;
      turn.isAwaited = true;
    },
  });
  if (answer.word === 'syntax') return notStarted(answer.detail || 'it has a syntax error, or is unfinished');
  const refusal = refusalOf(answer);
  if (refusal) return refusal;

  const hasMoved = (): boolean => tracker.turn !== turn;
  await stream.until(() => !turn.isAtPrompt || hasMoved(), START_PATIENCE_MS);
  const { recording } = turn;
  if (!recording) {
    turn.approved = undefined;
    if (stream.isClosed) return { ...PANE_CLOSED, output: '', durationMs: 0 };
    if (hasMoved()) return notStarted('the shell found no command in it, or a syntax error');
    // Left on the prompt, it could run later.
    await stream.pane.type('\x03');
    return notStarted('the shell waited for more of it, so it was cancelled');
  }

  function ending(): Ending | undefined {
    if (turn.end) return { state: 'finished', exitCode: turn.end.exitCode ?? 0 };
    const latest = tracker.turn;
    if (!latest || latest === turn) return undefined;
    if (latest.shellId === turn.shellId) return { state: 'interrupted' };
    if (latest.pid === turn.pid) return REPLACED;
    if (latest.shellSeenAt < turn.shellSeenAt) return EXITED;
    return openedPrompt(`the prompt of another ${latest.prompt.program}`);
  }

  function endingSeen(observation: PaneObservation, isQuiet: boolean): Ending | undefined {
    const shell = observation.tree.find(({ pid }) => pid === turn.pid);
    if (!shell) return EXITED;
    turn.isReplaced = !isSameProgram(shell, turn) || (isQuiet && /^exec\s+[^\d<>&{]/.test(command));
    if (turn.isReplaced) return REPLACED;
    return isQuiet ? seeOpenedPrompt(observation, turn.pid) : undefined;
  }

  const outcome = await supervise(stream, { recording, ending, endingSeen }, options);
  if ('output' in outcome && (await turn.mayHoldPrivateJob(outcome.output))) outcome.output = WITHHELD;
  turn.isAwaited = outcome.state !== 'still_running';
  const hasEnded = (): boolean => Boolean(turn.end) || (hasMoved() && tracker.turn?.pid === turn.pid);
  const seemsEnded = (): boolean => stream.isClosed && hasLaterPrompt(turn);
  return withLeftRunning(outcome, stream, { shellPid: turn.pid, leftovers, hasEnded, seemsEnded });
}

function hasLaterPrompt({ prompt, pid, shellId, number }: PromptCycle): boolean {
  return readRecords(prompt.folder, pid).some(({ id, turn }) => id !== shellId || turn > number);
}

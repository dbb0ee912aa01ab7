import type { DoneReason, ToolStatus } from '../../core/events.js';

/** What became of one call. */
export interface Verdict {
  status: ToolStatus;
  /** For the user. */
  summary: string;
  /** For the model. */
  output: string;
  /** Of a command that ran to its end. */
  exitCode?: number;
  /** It printed something in the user's own shell, with no complaint. */
  isInSight?: boolean;
  changedNothing?: boolean;
  /** For the user: what the command really changed. */
  changed?: string;
  /** Set when `output` and `summary` must stay on this machine. It is the summary that may leave. */
  publicSummary?: string;
  /** The turn ends here, with no further model request. */
  stop?: DoneReason;
  /** The model got the call wrong, and can correct it. */
  isMistake?: boolean;
  /** The calls after it in the same reply were written on the assumption that it would work. */
  breaksSequence?: boolean;
  /** Commands from a stronger model's answer, to be offered as cards. */
  suggested?: string[];
}

export function mistake(summary: string, output: string): Verdict {
  return { status: 'error', summary, output, isMistake: true };
}

export function cancelled(why: string, stop?: DoneReason): Verdict {
  return { status: 'cancelled', summary: `Not run: ${why}`, output: `This call was not run: ${why}.`, stop };
}

/** The verdict on the rest of a reply's calls, when one of the earlier ones rules them out. */
export function notRun(earlier: readonly Verdict[]): Verdict | undefined {
  if (earlier.some(({ stop }) => stop)) return cancelled('the turn ended before it');
  return earlier.some(({ breaksSequence }) => breaksSequence)
    ? cancelled('the command before it did not succeed')
    : undefined;
}

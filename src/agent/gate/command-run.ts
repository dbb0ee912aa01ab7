import type { ToolResult } from '../../registry/contract.js';

import { isErrorLine } from '../../terminal/output/error-lines.js';
import { learnFromExcerpted } from '../context/excerpted.js';
import type { RunningCommand, TurnScope } from '../scope.js';
import { describeEnding, type Ending, hasFailed } from '../wording/outcome.js';
import type { Runnable } from './review.js';

export interface RunTerms {
  callId: string;
  /** As the card showed it. */
  shown: string;
  runs: Runnable;
  scratch: boolean;
  isEdited: boolean;
  isMended?: boolean;
}

/** One approval of one command: it can run that command, once, and no other. */
export class CommandRun {
  ending: Ending | undefined;
  /** Why nothing was typed. The approval is then spent, and the user is asked again. */
  setback: string | undefined;
  /** Why it was not typed. The setback tells it. */
  hindrance: string | undefined;
  /** What it really changed, for the user. */
  changed: string | undefined;
  changedNothing: boolean | undefined;
  private readonly terms: RunTerms;
  private readonly scope: TurnScope;
  private isUsed = false;

  constructor(terms: RunTerms, scope: TurnScope) {
    this.terms = terms;
    this.scope = scope;
  }

  get command(): string {
    return this.terms.shown;
  }

  get isInSight(): boolean {
    const output = this.ending?.output.trim().slice(0, 400);
    const { scratch, runs } = this.terms;
    return Boolean(output) && !isErrorLine(output ?? '') && !scratch && runs.place.kind !== 'subprocess';
  }

  async run(): Promise<ToolResult> {
    if (this.isUsed) return { action: 'error', message: 'An approval runs its command only once.' };
    this.isUsed = true;
    const { callId, runs, scratch } = this.terms;
    const { shell, signal, emit, startWait, asides } = this.scope;
    signal.throwIfAborted();
    const { handOver, interrupt } = startWait();
    const running: RunningCommand = { callId, command: this.command, cwd: runs.place.cwd, wait: 'running' };
    const ending = shell.run(runs.command, {
      place: runs.place,
      scratch,
      signal: AbortSignal.any([signal, handOver.signal]),
      interrupt: interrupt.signal,
      onStart(outputSoFar) {
        running.outputSoFar = outputSoFar;
      },
      onWait(wait) {
        asides.running = Object.assign(running, { wait });
        emit({ type: 'waiting', callId, wait });
      },
    });
    const outcome = await ending.finally(() => {
      asides.running = undefined;
    });
    if (!('output' in outcome)) {
      this.setback = `${outcome.state === 'moved' ? 'The approval lapsed' : 'Nothing was typed'}: ${outcome.reason}.`;
      this.hindrance = outcome.reason;
      return { action: 'error', message: this.setback };
    }
    this.ending = outcome;
    await learnFromExcerpted({ command: runs.command, output: outcome.output, cwd: runs.place.cwd }, this.scope);
    // A function such as zoxide's `cd` may lead anywhere.
    const now = outcome.state === 'finished' && !scratch ? await shell.place().catch(() => undefined) : undefined;
    const text = this.tell(outcome, runs.place.cwd && now?.cwd !== runs.place.cwd ? now?.cwd : undefined);
    const ran = { command: this.command, output: outcome.output, cwd: runs.place.cwd };
    if (outcome.state === 'finished') this.scope.thread.failures.note(ran, hasFailed(outcome));
    if (hasFailed(outcome)) this.scope.thread.noteFailure(this.command, describeEnding(outcome), outcome.output);
    return hasFailed(outcome) ? { action: 'error', message: text } : { action: 'result', output: text };
  }

  private tell(ending: Ending, newFolder?: string): string {
    const { outputCache, budget } = this.scope.thread;
    const { shown, runs, isEdited, isMended, scratch } = this.terms;
    const fitting = { hasFailed: hasFailed(ending), cwd: runs.place.cwd };
    return [
      isEdited && `[The user edited the command to: ${shown}]`,
      isMended && `[It was corrected to: ${shown}]`,
      scratch && "[It ran in a scratch pane, not in the user's shell.]",
      outputCache.fit(ending.output, fitting.hasFailed ? budget.failureBytes : budget.terminalBytes, fitting) ||
        '[no output]',
      `[${describeEnding(ending)}]`,
      newFolder && `[The shell is now in ${newFolder}]`,
    ]
      .filter(Boolean)
      .join('\n');
  }
}

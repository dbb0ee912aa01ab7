import { randomBytes } from 'node:crypto';
import { Approver } from '../agent/gate/approver.js';
import type { CommandRun } from '../agent/gate/command-run.js';
import type { TurnScope } from '../agent/scope.js';
import { describeEnding, type Ending, hasFailed } from '../agent/wording/outcome.js';
import type { Repair } from '../command/repair/failed-line.js';
import type { DoneReason } from '../core/events.js';

/** `command` is as the card showed it, edits included. */
export type Confirmed = { callId: string; command: string; ending: Ending } | { stopped: DoneReason };

/** Takes a command of the host's own through the usual review and card, in every mode, and runs it if approved. */
export async function confirmAndRun({ command, reason }: Repair, scope: TurnScope): Promise<Confirmed> {
  const callId = `call_${randomBytes(4).toString('hex')}`;
  const call = { type: 'tool_result', callId, name: 'run_command' } as const;
  let run: CommandRun | undefined;
  // As if edited: it stays as it is written, and no model is there to send it back to.
  const pending = {
    callId,
    proposal: { kind: 'command', command, reason },
    mustAsk: true,
    isEdited: true,
    standsAlone: true,
  } as const;
  const result = await new Approver(scope).handle(pending, async (_, approved) => {
    run = approved;
    return approved?.run() ?? { action: 'error', message: 'No command has been approved.' };
  });
  if ('status' in result) {
    scope.emit({ ...call, status: result.status, summary: result.summary, output: result.output });
    return { stopped: result.stop ?? 'error' };
  }
  if (!run?.ending) return { stopped: 'error' };
  const { ending } = run;
  if (ending.state !== 'still_running') {
    const summary = describeEnding(ending);
    scope.emit({ ...call, status: hasFailed(ending) ? 'error' : 'ok', summary, output: `[${summary}]` });
  }
  return { callId, command: run.command, ending };
}

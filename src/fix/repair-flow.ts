import { Gate, type OwnVerdict } from '../agent/gate/gate.js';
import type { TurnScope } from '../agent/scope.js';
import { findExecutable, pathFolders } from '../command/preflight/executables.js';
import type { Repair } from '../command/repair/failed-line.js';
import { parseCommandLine } from '../command/syntax/parse.js';
import type { DoneReason } from '../core/events.js';
import type { CommandRecord, ShellFacts } from '../core/shell.js';
import { type RequestContext, rehearsalBy } from '../one-command/request.js';
import { askForRepair, type Objection } from './ask-for-repair.js';
import { CallingShell } from './calling-shell.js';
import { type FoundRepair, knownRepair, noOutputSeen } from './known-repair.js';
import { lessonOf } from './lessons.js';
import { learnFrom, type Ticket } from './ticket.js';

interface Setting {
  /** Its shell is a subprocess. */
  scope: TurnScope;
  /** The calling shell is to run the repair. */
  handsOver: boolean;
  /** What the user wrote at the last card, in place of an answer. */
  replies: string[];
  objections?: Objection[];
}

/** How it ended, or the approved command for the calling shell to run. */
type Outcome = DoneReason | { ticket: Ticket; command: string };

/** Finds a repair, has it confirmed, and runs it or hands it over. */
export async function repairFailure(recorded: CommandRecord, facts: ShellFacts, setting: Setting): Promise<Outcome> {
  const { scope } = setting;
  let failed = recorded;
  let found = await knownRepair(failed, facts);
  if (failed.outputSeen === 'missing') scope.emit({ type: 'notice', message: noOutputSeen(facts) });
  if (!found && failed.outputSeen === 'missing' && canRerun(failed, facts)) {
    const { ran, stop = 'error' } = await confirmAndRun(
      { command: failed.command, reason: 'run it again, to see its error' },
      scope,
    );
    if (!ran) return followReply(stop, failed.command, failed, facts, setting);
    const { ending, command } = ran;
    if (ending.state !== 'finished') return ending.state === 'interrupted' ? 'interrupted' : 'error';
    if (ending.exitCode === 0) return 'complete';
    failed = { command, cwd: facts.cwd, exitCode: ending.exitCode, output: ending.output, outputSeen: 'whole' };
    found = await knownRepair(failed, facts);
  }
  return carryOut(found ?? (await fromModel(failed, facts, scope)), failed, facts, setting);
}

function confirmAndRun({ command, reason }: Repair, scope: TurnScope): Promise<OwnVerdict> {
  return new Gate(scope).propose('run_command', (context, isApproved) =>
    isApproved ? context.runApproved() : { action: 'propose', proposal: { kind: 'command', command, reason } },
  );
}

/** A rerun is in a new shell, which has this folder but none of the caller's own names. `ls` means much the same. */
function canRerun({ command, cwd }: CommandRecord, facts: ShellFacts): boolean {
  const isLost = (name: string): boolean =>
    (facts.aliases.has(name) || facts.functions.has(name)) &&
    name !== 'cd' &&
    !findExecutable(name, pathFolders(facts));
  const hasMoved = cwd !== facts.cwd && cwd !== facts.environment.PWD;
  return !hasMoved && !parseCommandLine(command).commands.some(({ name }) => isLost(name?.text ?? ''));
}

async function fromModel(
  failed: CommandRecord,
  facts: ShellFacts,
  scope: TurnScope,
  objections?: Objection[],
): Promise<FoundRepair> {
  const { signal, emit, vault } = scope;
  const onEvent: RequestContext['onEvent'] = (event) => {
    if (event.type !== 'text') emit(event);
  };
  const model = await scope.models.ready(signal);
  const { command, omission } = await askForRepair(
    failed,
    { model, facts, signal, rehearse: rehearsalBy(scope.settings, true), onEvent },
    vault,
    objections,
  ).finally(() => emit({ type: 'reply_end', cut: false }));
  return { command, reason: [`from ${model.name}`, omission].filter(Boolean).join(' · ') };
}

/** When the card of `command` was declined with a reply, the model proposes another repair. */
async function followReply(
  reason: DoneReason,
  command: string,
  failed: CommandRecord,
  facts: ShellFacts,
  setting: Setting,
): Promise<Outcome> {
  const reply = setting.replies.shift();
  if (reply === undefined) return reason;
  const objections = [...(setting.objections ?? []), { command, reply }];
  return carryOut(await fromModel(failed, facts, setting.scope, objections), failed, facts, { ...setting, objections });
}

async function carryOut(
  found: FoundRepair,
  failed: CommandRecord,
  facts: ShellFacts,
  setting: Setting,
): Promise<Outcome> {
  const { scope, handsOver } = setting;
  const caller = new CallingShell(facts);
  if (!handsOver) {
    const message = 'This runs in a new shell, where no `cd` lasts. Plain `fix` runs it in yours.';
    scope.emit({ type: 'notice', message });
  }
  const { callId, ran, stop = 'error' } = await confirmAndRun(found, handsOver ? { ...scope, shell: caller } : scope);
  if (!ran) return followReply(stop, found.command, failed, facts, setting);
  const { command, ending } = ran;
  const isAsLearnt = found.id !== undefined && command === found.command;
  const ticket = {
    conversation: scope.origin.conversation ?? '',
    callId,
    lesson: isAsLearnt ? undefined : lessonOf(failed, command, scope.vault),
    learntId: isAsLearnt ? found.id : undefined,
  };
  if (caller.command !== undefined) return { ticket, command: caller.command };
  if (ending.state !== 'finished') return ending.state === 'interrupted' ? 'interrupted' : 'error';
  await learnFrom(ticket, ending.exitCode, facts.environment);
  return ending.exitCode === 0 ? 'complete' : 'error';
}

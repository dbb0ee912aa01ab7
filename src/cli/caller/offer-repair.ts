import type { Conversation } from '../../agent/conversation.js';
import type { TurnScope } from '../../agent/scope.js';
import { findExecutable, pathFolders } from '../../command/preflight/executables.js';
import { parseCommandLine } from '../../command/syntax/parse.js';
import { loadSettings } from '../../config/settings.js';
import type { DoneReason } from '../../core/events.js';
import type { CommandRecord, ShellFacts } from '../../core/shell.js';
import { askForRepair, type Objection } from '../../fix/ask-for-repair.js';
import { CallingShell } from '../../fix/calling-shell.js';
import { confirmAndRun } from '../../fix/confirm.js';
import { type FoundRepair, knownRepair, noOutputSeen } from '../../fix/known-repair.js';
import { lessonOf } from '../../fix/lessons.js';
import type { Asking } from '../../one-command/ask-for-command.js';
import { buildConversation } from '../../session/open.js';
import { findProgram } from '../../system/programs.js';
import { SubprocessShell } from '../../terminal/subprocess/subprocess-shell.js';
import { attachPrinter } from '../../ui/one-shot/print-turn.js';
import { openTerminal } from '../../ui/one-shot/terminal.js';
import { EXIT, EXIT_BY_REASON } from '../exit-status.js';
import type { HabitFlags } from './flags.js';
import { handOver, learnFrom } from './handover.js';
import { untilStopped } from './interruption.js';

/** Finds a repair, has it confirmed, and runs it or hands it to the calling shell. Stdout carries only the handover. */
export async function offerRepair(failed: CommandRecord, facts: ShellFacts, flags: HabitFlags): Promise<number> {
  const { stderr } = process;
  const { environment, cwd } = facts;
  const settings = loadSettings(environment);
  const terminal = openTerminal();
  const shell = new SubprocessShell({
    environment: { ...environment, SHELL: findProgram(facts.program, environment, cwd) ?? environment.SHELL },
    cwd,
    timeoutMs: settings.command_timeout * 1000,
    terminal,
    echo: (text) => void stderr.write(text),
  });
  const conversation = buildConversation(flags, { environment, settings, shell });
  const printing = { json: false, stdout: stderr, stderr, terminal, environment, theme: settings.theme };
  const replies: string[] = [];
  const detach = attachPrinter(conversation, { ...printing, bareLetters: settings.bare_letters, replies });
  try {
    return await untilStopped(false, (signal) => {
      signal.addEventListener('abort', () => conversation.stop());
      return conversation.inTurn((scope) =>
        repair(failed, facts, { conversation, scope, handsOver: flags.from !== undefined, replies }).catch((error) => {
          if (scope.signal.aborted) return EXIT.interrupted;
          throw error;
        }),
      );
    });
  } finally {
    await conversation.close();
    detach();
    terminal?.close();
  }
}

interface Setting {
  conversation: Conversation;
  /** Its shell is a subprocess. */
  scope: TurnScope;
  handsOver: boolean;
  /** What the user wrote at the last card, in place of an answer. */
  replies: string[];
  objections?: Objection[];
}

async function repair(recorded: CommandRecord, facts: ShellFacts, setting: Setting): Promise<number> {
  const { scope } = setting;
  let failed = recorded;
  let found = await knownRepair(failed, facts);
  if (failed.outputSeen === 'missing') scope.emit({ type: 'notice', message: noOutputSeen(facts) });
  if (!found && failed.outputSeen === 'missing' && canRerun(failed, facts)) {
    const rerun = await confirmAndRun({ command: failed.command, reason: 'run it again, to see its error' }, scope);
    if ('stopped' in rerun) return followReply(rerun.stopped, failed.command, failed, facts, setting);
    const { ending, command } = rerun;
    if (ending.state !== 'finished') return ending.state === 'interrupted' ? EXIT.interrupted : EXIT.failed;
    if (ending.exitCode === 0) return EXIT.done;
    failed = { command, cwd: facts.cwd, exitCode: ending.exitCode, output: ending.output, outputSeen: 'whole' };
    found = await knownRepair(failed, facts);
  }
  return carryOut(found ?? (await fromModel(failed, facts, scope)), failed, facts, setting);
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
  const onEvent: Asking['onEvent'] = (event) => {
    if (event.type !== 'text') emit(event);
  };
  const model = await scope.models.ready(signal);
  const { command, omission } = await askForRepair(
    failed,
    { model, facts, signal, onEvent },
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
): Promise<number> {
  const reply = setting.replies.shift();
  if (reply === undefined) return EXIT_BY_REASON[reason];
  const objections = [...(setting.objections ?? []), { command, reply }];
  return carryOut(await fromModel(failed, facts, setting.scope, objections), failed, facts, { ...setting, objections });
}

async function carryOut(
  found: FoundRepair,
  failed: CommandRecord,
  facts: ShellFacts,
  setting: Setting,
): Promise<number> {
  const { conversation, scope, handsOver } = setting;
  const caller = new CallingShell(facts);
  if (!handsOver) {
    const message = 'This runs in a new shell, where no `cd` lasts. Plain `fix` runs it in yours.';
    scope.emit({ type: 'notice', message });
  }
  const confirmed = await confirmAndRun(found, handsOver ? { ...scope, shell: caller } : scope);
  if ('stopped' in confirmed) return followReply(confirmed.stopped, found.command, failed, facts, setting);
  const { callId, command, ending } = confirmed;
  const isAsLearnt = found.id !== undefined && command === found.command;
  const ticket = {
    conversation: conversation.archive?.conversationId ?? '',
    callId,
    lesson: isAsLearnt ? undefined : lessonOf(failed, command, scope.vault),
    learntId: isAsLearnt ? found.id : undefined,
  };
  if (caller.command !== undefined) {
    handOver(ticket, caller.command);
    return EXIT.done;
  }
  if (ending.state !== 'finished') return ending.state === 'interrupted' ? EXIT.interrupted : EXIT.failed;
  await learnFrom(ticket, ending.exitCode, facts.environment);
  return ending.exitCode === 0 ? EXIT.done : EXIT.failed;
}

import type { Proposal } from '../../core/approval.js';
import { Failure, messageOf } from '../../core/failure.js';
import type { ToolCall } from '../../core/messages.js';
import type { ToolResult } from '../../registry/contract.js';
import type { Tool } from '../../registry/registry.js';
import { checkArguments, checkResult } from '../../registry/validation.js';
import type { TurnScope } from '../scope.js';
import { describeEnding } from '../wording/outcome.js';
import { oneLine } from '../wording/request.js';
import { Approver } from './approver.js';
import type { CallScope } from './call-scope.js';
import type { CommandRun } from './command-run.js';
import { RepeatGuard } from './repeat-guard.js';
import { buildContext } from './tool-context.js';
import { cancelled, mistake, type Verdict } from './verdict.js';

export interface PassOptions {
  /** The call was only read out of a code block. */
  mustAsk: boolean;
  /** The verdict, when an earlier call has ruled this one out. */
  skipped?: Verdict;
}

/** A handler may propose again after an approval, but not for ever. */
const MAX_PROPOSALS = 20;

type Checked = { tool: Tool; args: Record<string, unknown> };

/** The one way that a call takes in a turn: validate, propose, rate, approve, run. */
export class Gate {
  private readonly scope: TurnScope;
  private readonly repeats = new RepeatGuard();
  private readonly commandsRun = new Set<string>();
  private readonly approver: Approver;

  constructor(scope: TurnScope) {
    this.scope = scope;
    this.approver = new Approver(scope);
  }

  check({ name, args }: ToolCall): Checked | { correction: string } {
    const { toolbox } = this.scope.thread;
    const tool = toolbox.find(name);
    if (!tool)
      return { correction: `There is no tool ${name}. Use ${toolbox.specs.map((spec) => spec.name).join(', ')}.` };
    const checked = checkArguments(tool, args);
    return 'args' in checked ? { tool, args: checked.args } : checked;
  }

  hasRun(command: string): boolean {
    return this.commandsRun.has(command);
  }

  /** Never rejects. */
  async pass(call: ToolCall, { mustAsk, skipped }: PassOptions): Promise<Verdict> {
    const { signal, raw, emit } = this.scope;
    const checked = this.check(call);
    if ('correction' in checked) return mistake(checked.correction.replace(/\.$/, ''), checked.correction);
    emit({ type: 'tool_call', call: { ...call, args: checked.args } });
    if (skipped) return skipped;
    if (!raw && this.repeats.blocks(call)) {
      const output =
        'This exact call has just failed, so it was blocked. Try another way, or tell the user what is wrong.';
      return {
        ...mistake('Blocked a repeat of a call that had failed', output),
        status: 'refused',
        breaksSequence: true,
      };
    }

    const verdict = await this.carryOut(call, checked, mustAsk).catch((error: unknown): Verdict => {
      if (signal.aborted) return cancelled('the user stopped the turn');
      return {
        status: 'error',
        summary: `${call.name}: ${messageOf(error)}`,
        output: messageOf(error),
        breaksSequence: true,
      };
    });
    // Pre-flight can be wrong, so a command that it sent back may come again, to a card with a warning.
    if (verdict.status !== 'ok' && !verdict.isMistake) this.repeats.noteFailure(call);
    return signal.aborted ? { ...verdict, stop: 'interrupted' } : verdict;
  }

  private async carryOut(call: ToolCall, checked: Checked, mustAsk: boolean): Promise<Verdict> {
    const suggested: string[] = [];
    let run: CommandRun | undefined;
    const invoke = async (approved?: Proposal, commandRun?: CommandRun): Promise<ToolResult> => {
      run = commandRun;
      const suggest = (commands: string[]): void => void suggested.push(...commands);
      const callScope = { scope: this.scope, place: await this.scope.shell.place(), approved, suggest };
      return this.invoke(checked, callScope, run);
    };
    let result = await invoke();
    for (let round = 0; result.action === 'propose'; round++) {
      if (round === MAX_PROPOSALS) throw new Failure('failed', `it made ${round} proposals, and no result`);
      const proposal: Proposal =
        typeof result.proposal === 'string' ? { kind: 'other', summary: result.proposal } : result.proposal;
      const asksEveryTime = call.name === 'above_my_paygrade';
      const pending = { callId: call.id, proposal, mustAsk, asksEveryTime, mcp: checked.tool.mcp };
      const outcome = await this.approver.handle(pending, invoke);
      if ('status' in outcome) return outcome;
      result = outcome;
      if (!checked.tool.readOnly && proposal.kind !== 'send') this.repeats.noteChange();
      if (proposal.kind === 'command') this.commandsRun.add(proposal.command);
    }
    if (run) this.commandsRun.add(run.command);
    return { ...this.verdictOn(result, checked, run), suggested };
  }

  private async invoke({ tool, args }: Checked, call: CallScope, run: CommandRun | undefined): Promise<ToolResult> {
    const returned = (async () =>
      tool.handler(structuredClone(args), buildContext(call, run), call.approved !== undefined))();
    // A command reports its own end when the turn is stopped, and a write must finish. Anything else may never return.
    const mustFinish = run !== undefined || call.approved?.kind === 'edit';
    try {
      return checkResult(tool, await (mustFinish ? returned : unlessAborted(returned, this.scope.signal)));
    } catch (error) {
      if (error instanceof Failure && !this.scope.signal.aborted) return { action: 'error', message: error.message };
      throw error;
    }
  }

  private verdictOn(
    result: Exclude<ToolResult, { action: 'propose' }>,
    { tool, args }: Checked,
    run: CommandRun | undefined,
  ): Verdict {
    const { thread } = this.scope;
    if (result.action === 'add_tools') thread.addTools(result.selected);
    const status = result.action === 'error' ? 'error' : 'ok';
    const text = result.action === 'result' ? result.output : result.message;
    const output = thread.shelf.clip(text, thread.budget.askedBytes + NOTE_BYTES);
    if (run?.ending) {
      const summary = `\`${oneLine(run.command)}\`: ${describeEnding(run.ending)}`;
      return { status, summary, output, breaksSequence: status === 'error' || run.ending.state === 'still_running' };
    }
    const step = tool.step?.(args) ?? `Used ${tool.name}`;
    if (status === 'ok') return { status, summary: step, output };
    const fault = oneLine(text, 160);
    const namesPath = typeof args.path === 'string' && args.path.startsWith('/') && fault.includes(args.path);
    // A whole path is long enough when it is told once.
    return { status, summary: namesPath ? fault : `${step}: ${fault}`, output };
  }
}

/** A result that its tool has already cut to the budget comes with a note, and must not be cut again. */
const NOTE_BYTES = 400;

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

import { type Answer, type Choice, editsOf, type Proposal } from '../../core/approval.js';
import { Failure, messageOf } from '../../core/failure.js';
import type { ToolCall } from '../../core/messages.js';
import { shortId } from '../../core/short-id.js';
import type { ToolResult } from '../../registry/contract.js';
import type { HostContext } from '../../registry/host.js';
import type { Tool } from '../../registry/registry.js';
import { checkArguments, checkResult } from '../../registry/validation.js';
import type { CallScope, Tried, TurnScope } from '../scope.js';
import { describeEnding, type Ending } from '../wording/outcome.js';
import { oneLine } from '../wording/request.js';
import { Approver, type Pending } from './approver.js';
import type { CommandRun } from './command-run.js';
import { decideQuestion, isKnownToRead, ONLY_READS } from './policy.js';
import type { Question } from './question.js';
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

/** Called once to propose, and again with each approval. */
type Act = (context: HostContext, isApproved: boolean) => ToolResult | Promise<ToolResult>;
/** `path` is the file that an error names. */
type Result = ToolResult & { path?: string };
type Actor = Pick<Tool, 'name' | 'readOnly' | 'step'>;
type Terms = Omit<Pending, 'proposal'>;

export interface OwnVerdict extends Verdict {
  callId: string;
  /** The command as its card showed it, edits included, and how it ended. */
  ran?: { command: string; ending: Ending };
}

/** The one way that every call and every change takes: validate, propose, rate, approve, run, record. */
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
    const { offeredTools } = this.scope.thread;
    const tool = offeredTools.find(name);
    if (!tool)
      return { correction: `There is no tool ${name}. Use ${offeredTools.specs.map((spec) => spec.name).join(', ')}.` };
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
    if (this.scope.readsOnly && !isKnownToRead(checked.tool)) {
      const output = `Refused: ${ONLY_READS}.`;
      return { status: 'refused', summary: `Refused ${call.name}: ${ONLY_READS}`, output };
    }
    if (!raw && this.repeats.blocks(call)) {
      const output =
        'This exact call has just failed, so it was blocked. Try another way, or tell the user what is wrong.';
      return {
        ...mistake('Blocked a repeat of a call that had failed', output),
        status: 'refused',
        breaksSequence: true,
      };
    }

    const verdict = await this.callTool(call, checked, mustAsk).catch((error: unknown): Verdict => {
      if (signal.aborted) return cancelled('the user stopped the turn');
      return {
        status: 'error',
        summary: `${call.name}: ${messageOf(error)}`,
        output: messageOf(error),
        breaksSequence: true,
      };
    });
    await this.scope.asides.settle();
    // Pre-flight can be wrong, so a command that it sent back may come again, to a card with a warning.
    if (verdict.status !== 'ok' && !verdict.isMistake) this.repeats.noteFailure(call);
    return signal.aborted ? { ...verdict, stop: 'interrupted' } : verdict;
  }

  /** For a step of panemate's own, such as a repair by rule. It gets a card in every mode, and stays as it is written. */
  async propose(name: string, act: Act, step?: string): Promise<OwnVerdict> {
    const callId = `call_${shortId()}`;
    const actor = { name, step: step ? () => step : undefined };
    const terms = { callId, mustAsk: true, isEdited: true, standsAlone: true };
    const { verdict, run } = await this.carryOut(actor, act, terms).finally(() => this.scope.asides.settle());
    const ran = run?.ending && { command: run.command, ending: run.ending };
    const { status, summary, output, exitCode, changed } = verdict;
    // Whoever sees the end of a command that still runs records its result.
    if (ran?.ending.state !== 'still_running')
      this.scope.emit({ type: 'tool_result', callId, name, status, summary, output, exitCode, changed });
    return { ...verdict, callId, ran };
  }

  /** Resolves to `approve` when a flag has answered it. */
  async ask(question: Question): Promise<Answer> {
    const { approvals, permissions, signal, audited } = this.scope;
    const { proposal, notes = [], warnings, choices: more = [] } = question;
    const choices: Choice[] =
      decideQuestion(question, permissions).action === 'ask' ? ['approve', 'decline', ...more] : [];
    const answer = await approvals.present({ proposal, risk: 'change', notes, warnings, choices }, signal);
    await audited();
    return answer;
  }

  private async callTool({ id: callId }: ToolCall, { tool, args }: Checked, mustAsk: boolean): Promise<Verdict> {
    const { asksEveryTime, mcp } = tool;
    const act: Act = (context, isApproved) => tool.handler(structuredClone(args), context, isApproved);
    return (await this.carryOut(tool, act, { callId, mustAsk, isBlock: mustAsk, asksEveryTime, mcp }, args)).verdict;
  }

  private async carryOut(
    actor: Actor,
    act: Act,
    terms: Terms,
    args: Checked['args'] = {},
  ): Promise<{ verdict: Verdict; run?: CommandRun }> {
    const suggested: string[] = [];
    let run: CommandRun | undefined;
    let stop: Verdict['stop'];
    const endTurn = (reason: Verdict['stop']): void => {
      stop = reason;
    };
    let tried: Tried | undefined;
    const noteTried = (now: Tried): void => {
      tried = now;
    };
    const invoke = async (approved?: Proposal, commandRun?: CommandRun): Promise<ToolResult> => {
      run = commandRun;
      const suggest = (commands: string[]): void => void suggested.push(...commands);
      const callScope = {
        scope: this.scope,
        place: await this.scope.shell.place(),
        approved,
        suggest,
        endTurn,
        tried,
        noteTried,
      };
      return this.invoke(actor, act, callScope, run);
    };
    const ownSummary = (): string | undefined => tried && `Used ${actor.name}`;
    let result = await invoke();
    for (let round = 0; result.action === 'propose'; round++) {
      if (round === MAX_PROPOSALS) throw new Failure('failed', `it made ${round} proposals, and no result`);
      const proposal: Proposal =
        typeof result.proposal === 'string' ? { kind: 'other', summary: result.proposal } : result.proposal;
      const outcome = await this.approver.handle({ ...terms, proposal, tried }, invoke);
      if ('status' in outcome) return { verdict: { ...outcome, publicSummary: outcome.publicSummary ?? ownSummary() } };
      result = outcome;
      if (!actor.readOnly && proposal.kind !== 'send') this.repeats.noteChange();
      if (proposal.kind === 'command') this.commandsRun.add(proposal.command);
    }
    if (run) this.commandsRun.add(run.command);
    const verdict = { ...this.verdictOn(result, actor, args, run), suggested, publicSummary: ownSummary() };
    if (result.action === 'result' && result.pictures?.length) {
      const marks = await (await import('../pictures/take.js')).marksFor(result.pictures, this.scope.thread);
      verdict.output = [verdict.output, ...marks].filter(Boolean).join('\n');
    }
    return { verdict: stop ? { ...verdict, status: 'declined', stop } : verdict, run };
  }

  private async invoke(actor: Actor, act: Act, call: CallScope, run: CommandRun | undefined): Promise<Result> {
    const returned = (async () => act(buildContext(call, run), call.approved !== undefined))();
    // A command reports its own end when the turn is stopped, and a write must finish. Anything else may never return.
    const mustFinish = run !== undefined || (call.approved && (call.tried?.kept || editsOf(call.approved).length > 0));
    try {
      return checkResult(actor, await (mustFinish ? returned : unlessAborted(returned, this.scope.signal)));
    } catch (error) {
      if (error instanceof Failure && !this.scope.signal.aborted)
        return { action: 'error', message: error.message, path: error.path };
      throw error;
    }
  }

  private verdictOn(
    result: Exclude<Result, { action: 'propose' }>,
    tool: Actor,
    args: Checked['args'],
    run: CommandRun | undefined,
  ): Verdict {
    const { thread } = this.scope;
    if (result.action === 'add_tools') thread.addTools(result.selected);
    const status = result.action === 'error' ? 'error' : 'ok';
    const text = result.action === 'result' ? result.output : result.message;
    const output = thread.outputCache.clip(text, thread.budget.askedBytes + NOTE_BYTES);
    if (run?.ending) {
      const summary = `\`${oneLine(run.command)}\`: ${describeEnding(run.ending)}`;
      const exitCode = run.ending.state === 'finished' ? run.ending.exitCode : undefined;
      return {
        status,
        summary,
        output,
        exitCode,
        isInSight: run.isInSight,
        changed: run.changed,
        changedNothing: run.changedNothing,
        breaksSequence: status === 'error' || run.ending.state === 'still_running',
      };
    }
    const step = tool.step?.(args) ?? `Used ${tool.name}`;
    if (status === 'ok') return { status, summary: step, output };
    const fault = oneLine(text, 160);
    // The step's label would only repeat a long path that the error names.
    return { status, summary: result.path?.startsWith('/') ? fault : `${step}: ${fault}`, output };
  }
}

/** Room for the note that a tool adds when it cuts its own output, so that the output is not cut twice. */
const NOTE_BYTES = 400;

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

import type { DoneReason } from '../core/events.js';
import { Failure } from '../core/failure.js';
import type { RequestedCall, ToolCall } from '../core/messages.js';
import type { BlockTerms, Wish } from '../core/model.js';
import { shortId } from '../core/short-id.js';
import { shellBlocks, soleShellBlock } from '../stream/shell-block.js';

import { asksOnlyToSee, wishIn } from '../text/wish.js';
import type { Advice } from './adviser.js';
import type { FeatureParts, Objection } from './feature-parts.js';
import { Gate, type PassOptions } from './gate/gate.js';
import { notRun, type Verdict } from './gate/verdict.js';
import { type Job, replaying, type Standby } from './job.js';
import { correctionFor } from './late-tools.js';
import { checklist, findPlan } from './plan.js';
import { CUT_MARK, type Reply, requestReply, type Via } from './reply.js';
import type { TurnScope } from './scope.js';
import { askingAgain, oneLine } from './wording/request.js';

const MAX_CORRECTIONS = 2;
const FAILURES_BEFORE_HINT = 2;
const MAX_CALLS_IN_A_REPLY = 16;
const IMITATION: Objection = {
  forUser: 'The model made up the result of a command, which is left out.',
  forModel: 'No command printed that. Never write a result yourself: give the command.',
};

/** How a step left the turn: ended, gone wrong in a way that the model can correct, or neither. */
interface Step {
  done?: DoneReason;
  stumble?: string;
  /** A tool's result has told the user of it. */
  isShown?: boolean;
  /** It leads from here on. */
  job?: Job;
}

/** The steps from a request to its answer: ask the model, pass its calls through the gate, and ask again. */
export class Turn {
  private readonly scope: TurnScope;
  private builtGate: Gate | undefined;
  private readonly features: readonly FeatureParts[];
  private readonly request: string;
  private readonly succeeded: string[] = [];
  private plan = { steps: [] as string[], doneCount: 0 };

  private failures = 0;
  private isResultInSight = false;
  private hasHinted = false;
  private hasObjected = false;

  constructor(scope: TurnScope, features: readonly FeatureParts[]) {
    this.features = features;
    this.scope = scope;
    this.request = scope.thread.history.findLast(({ request }) => request)?.request ?? '';
  }

  /** Like `wish`, it is not worked out before the request is sent. */
  private get gate(): Gate {
    this.builtGate ??= new Gate(this.scope);
    return this.builtGate;
  }

  private get wish(): Wish {
    return wishIn(this.request);
  }

  async run(firstCall?: RequestedCall, { job, standby }: Advice = {}): Promise<DoneReason> {
    const { settings, models, raw, emit } = this.scope;
    let stumbles = 0;
    for (let count = 0; count < settings.max_steps; count++) {
      const led = await job?.lead({ scope: this.scope, gate: this.gate, call: (...made) => this.callForJob(...made) });
      if (typeof led === 'string') return led;
      const step = await (firstCall && count === 0
        ? this.callForModel([firstCall], false)
        : this.step(led && replaying(led), count === 0 ? standby : undefined));
      const { done, stumble, isShown } = step;
      job = step.job;
      if (done) return done;
      stumbles = stumble ? stumbles + 1 : 0;
      if (!stumble) continue;
      if (raw || stumbles > MAX_CORRECTIONS) {
        const message = `${models.current?.name} gave no usable reply in ${stumbles} tries. ${stumble} Reword the request, or use a larger model.`;
        this.hintAtHelp();
        throw new Failure('failed', message);
      }
      emit({ type: 'notice', message: askingAgain(isShown ? '' : stumble) });
    }
    throw new Failure(
      'failed',
      `Stopped after ${settings.max_steps} steps. Ask to go on, or raise \`max_steps\` in the settings.`,
    );
  }

  /** One request, whose calls are reported and not run. */
  async dryRun(): Promise<DoneReason> {
    const { emit } = this.scope;
    const reply = await requestReply(this.scope, false, this.blockTerms);
    for (const call of reply.calls.map(withId)) {
      const checked = this.gate.check(call);
      emit(
        'tool' in checked
          ? { type: 'tool_call', call: { ...call, args: checked.args } }
          : { type: 'notice', message: checked.correction },
      );
    }
    for (const { message } of reply.problems) emit({ type: 'notice', message });
    if (reply.reason === 'length') emit({ type: 'notice', message: 'The reply was cut off at its length limit.' });
    return 'complete';
  }

  private async step(via?: Via, standby?: Standby): Promise<Step> {
    let reply: Reply;
    try {
      reply = await requestReply(this.scope, true, this.blockTerms, via);
    } catch (error) {
      if (!(error instanceof Failure && error.kind === 'call_unreadable')) throw error;
      return this.correct('The tool call could not be parsed.', 'Write it again, with valid JSON arguments.');
    }

    reply = await this.withBareCommand(reply);
    const block = this.offeredBlock(reply);
    const calls = (block ? [block] : reply.calls.slice(0, MAX_CALLS_IN_A_REPLY)).map(withId);
    const first = { text: reply.text, commands: calls.map(({ args }) => String(args.command ?? '')) };
    const instead = calls[0] && (await standby?.({ ...first, state: 'proposed' }));
    if (instead) return { job: instead };
    this.remember(reply, calls);
    if (reply.calls.length > MAX_CALLS_IN_A_REPLY) {
      const message = `The model made ${reply.calls.length} calls at once. Only the first ${MAX_CALLS_IN_A_REPLY} count.`;
      this.scope.emit({ type: 'notice', message });
    }
    const problems = reply.problems
      .slice(0, 3)
      .map((problem) => (this.scope.raw ? problem.message : correctionFor(problem, this.scope.thread)))
      .join(' ');
    const objection = await this.check(reply, calls.length === 0);
    if (calls.length > 0) {
      this.adoptPlan(reply.text);
      const step = await this.passCalls(calls, block !== undefined);
      // An answer with several blocks is a choice of ways, which stands without any of them.
      if (block && step.done === 'needs_approval' && !soleShellBlock(reply.text)) return { done: 'complete' };
      if (problems && !step.done) this.correct(problems, 'That call did not run.');
      const after = !step.done && this.failures > 0 && (await standby?.({ ...first, state: 'failed' }));
      if (after) return { job: after };
      if (step.done || !reply.blocksAreCalls || !this.isResultInSight || !asksOnlyToSee(this.request)) return step;
      // A small model would take many seconds to read the output that was asked for, only to say it again.
      this.scope.thread.add({ message: { role: 'assistant', content: 'There it is.', calls: [] }, gist: [] });
      return { done: 'complete' };
    }
    if (reply.problems[0]?.kind === 'echo') return this.correct(problems, 'Do what the user asked.');
    if (problems) return this.correct(problems, 'Nothing was run.');
    if (reply.reason === 'length') {
      throw new Failure(
        'reply_cut',
        'The reply was cut off: it reached its length limit, or kept repeating itself. Ask for the rest, or for less at once.',
      );
    }
    const job = await standby?.({ ...first, state: objection ? 'disputed' : 'answered' });
    if (job) return { job };
    // A small model often goes on to do what it has only claimed. A large one errs seldom, and the mark is enough.
    if (objection && (!reply.text.trim() || (reply.blocksAreCalls && !this.hasObjected))) {
      this.hasObjected = true;
      return { ...this.correct(objection.forModel), isShown: true };
    }
    if (!reply.text.trim())
      return this.correct(
        'The reply was empty.',
        `${reply.blocksAreCalls ? 'Give a command' : 'Call a tool'}, or answer in words.`,
      );
    // A plan often ends in telling the user.
    if (this.failures === 0 && this.plan.doneCount === this.plan.steps.length - 1) this.advancePlan();
    return { done: 'complete' };
  }

  /** Tells the user what is untrue in a reply's text. */
  private async check({ text, hasImitation }: Reply, isAnswer: boolean): Promise<Objection | undefined> {
    let objection: Objection | undefined;
    for (const { checkReply } of text.trim() ? this.features : []) {
      objection ??= await checkReply?.({ text, isAnswer }, this.scope);
    }
    if (hasImitation && isAnswer) objection ??= IMITATION;
    if (objection?.forUser) this.scope.emit({ type: 'notice', message: objection.forUser, disputesReply: true });
    return objection;
  }

  private get blockTerms(): BlockTerms {
    const { request } = this;
    return {
      get wish() {
        return wishIn(request);
      },
      succeeded: [...this.succeeded],
    };
  }

  private async withBareCommand(reply: Reply): Promise<Reply> {
    const { text, calls, reason, blocksAreCalls } = reply;
    // Once something has worked, a bare line is more likely its output.
    const isDue = blocksAreCalls && this.wish === 'job' && this.succeeded.length === 0;
    if (!isDue || calls.length > 0 || reason !== 'stop' || !/^\s*[a-z$.]/.test(text)) return reply;
    const command = (await import('./bare-command.js')).bareCommand(text, await this.scope.shell.facts());
    return command ? { ...reply, text: '', calls: [{ name: 'run_command', args: { command } }] } : reply;
  }

  /** A model often answers with a code block where it should have made a call. */
  private offeredBlock({ text, calls, problems, reason, blocksAreCalls }: Reply): RequestedCall | undefined {
    const { raw, thread } = this.scope;
    if (raw || calls.length > 0 || problems.length > 0 || reason !== 'stop' || !thread.offeredTools.find('run_command'))
      return undefined;
    const isWanted = this.wish === 'method' || (this.wish === 'job' && this.succeeded.length === 0);
    const command = isWanted ? shellBlocks(text)[0] : !blocksAreCalls && soleShellBlock(text);
    // A closing summary often quotes the command that has just run.
    return command && !this.gate.hasRun(command) ? { name: 'run_command', args: { command } } : undefined;
  }

  private remember({ text, thinking, reason, signature }: Reply, calls: ToolCall[]): void {
    if (!text.trim() && calls.length === 0) return;
    const content = reason === 'length' ? `${text}\n${CUT_MARK}` : text;
    const gist = calls.length === 0 ? [`You: ${oneLine(text, 120)}`] : [];
    this.scope.thread.add({
      message: { role: 'assistant', content, thinking: thinking || undefined, calls, signature },
      gist,
    });
  }

  private correct(fault: string, ...advice: string[]): Step {
    const content = `[panemate: ${[fault, ...advice].join(' ')}]`;
    this.scope.thread.add({ message: { role: 'user', content }, gist: [] });
    return { stumble: fault };
  }

  /** Every call gets a result, also those after one that stopped the turn. */
  private async passCalls(calls: ToolCall[], mustAsk: boolean): Promise<Step> {
    const verdicts: Verdict[] = [];
    for (const batch of await this.inBatches(calls)) {
      const skipped = notRun(verdicts);
      const passed = await Promise.all(batch.map((call) => this.pass(call, { mustAsk, skipped })));
      for (const [index, call] of batch.entries()) this.report(call, passed[index] as Verdict);
      verdicts.push(...passed);
    }
    // A code block that may not run was only advice, and the answer stands.
    if (mustAsk && verdicts[0]?.status === 'refused' && !verdicts[0].isMistake) return { done: 'complete' };
    if (verdicts.every(({ status }) => status === 'ok')) this.advancePlan();
    const done = verdicts.find(({ stop }) => stop)?.stop;
    const suggested = verdicts.flatMap((verdict) => verdict.suggested ?? []);
    if (!done && suggested.length > 0) return this.offerSuggested(suggested);
    this.failures = verdicts.some(({ status }) => status === 'error' || status === 'refused')
      ? this.failures + 1
      : this.failures;
    if (!done && this.failures === FAILURES_BEFORE_HINT) this.hintAtHelp();
    const stumble = verdicts.every(({ isMistake }) => isMistake) ? `${verdicts[0]?.summary}.` : undefined;
    return { done, stumble, isShown: true };
  }

  private async pass(call: ToolCall, options: PassOptions): Promise<Verdict> {
    const { command } = call.args;
    const mayEdit =
      call.name === 'run_command' && !this.scope.raw && /\b(?:g?sed|perl) .*-(?:\w*i|-in-place)/.test(`${command}`);
    const idleIn = mayEdit ? await (await import('./idle-edit.js')).watchEdit(`${command}`, this.scope) : undefined;
    const verdict = await this.gate.pass(call, options);
    const isLost = this.scope.models.current?.isSmall && /No such file|is a placeholder/.test(verdict.output);
    if (isLost && !this.scope.raw)
      return (await import('./missing-path.js')).withCandidates(verdict, `${command}`, this.scope);
    return (await idleIn?.(verdict)) ?? verdict;
  }

  /** Calls that the host makes go into the history as the model's own, so that it can carry on from them. */
  private callForModel(requested: RequestedCall[], mustAsk: boolean): Promise<Step> {
    const calls = requested.map(withId);
    this.scope.thread.add({ message: { role: 'assistant', content: '', calls }, gist: [] });
    return this.passCalls(calls, mustAsk);
  }

  private async callForJob(requested: RequestedCall, isAside = false): Promise<Verdict> {
    const call = withId(requested);
    const verdict = await this.pass(call, { mustAsk: false });
    const isTold = !isAside || verdict.isMistake;
    if (isTold) this.scope.thread.add({ message: { role: 'assistant', content: '', calls: [call] }, gist: [] });
    this.report(call, verdict, !isTold);
    return verdict;
  }

  /** They were read out of code blocks, so each asks. With nobody to ask, the model carries on from the advice. */
  private async offerSuggested(commands: string[]): Promise<Step> {
    if (!this.scope.thread.offeredTools.find('run_command')) return {};
    const { done } = await this.callForModel(
      commands.map((command) => ({ name: 'run_command', args: { command } })),
      true,
    );
    return done === 'declined' || done === 'interrupted' ? { done } : {};
  }

  /** A small model rarely knows that it is stuck. */
  private hintAtHelp(): void {
    const message = this.scope.hintWhenStuck();
    if (this.hasHinted || !message) return;
    this.hasHinted = true;
    this.scope.emit({ type: 'notice', message });
  }

  /** Read-only calls that follow each other form one batch. Any other call is a batch alone. */
  private async inBatches(calls: ToolCall[]): Promise<ToolCall[][]> {
    // On another host even a read is typed at the one prompt.
    if (calls.length > 1 && (await this.scope.shell.place()).remote) return calls.map((call) => [call]);
    const isReadOnly = (call?: ToolCall): boolean =>
      this.scope.thread.offeredTools.find(call?.name ?? '')?.readOnly === true;
    const batches: ToolCall[][] = [];
    for (const call of calls) {
      const last = batches.at(-1);
      if (last && isReadOnly(last[0]) && isReadOnly(call)) last.push(call);
      else batches.push([call]);
    }
    return batches;
  }

  private report({ id: callId, name, args }: ToolCall, verdict: Verdict, isAside = false): void {
    const { status, summary, output, exitCode, changedNothing, changed, publicSummary } = verdict;
    this.isResultInSight = exitCode === 0 && verdict.isInSight === true;
    if (name === 'run_command' && status === 'ok') this.succeeded.push(String(args.command));
    const message = { role: 'tool', callId, name, content: output, ...(publicSummary && { isLocal: true }) } as const;
    if (!isAside) this.scope.thread.add({ message, gist: [publicSummary ?? summary] });
    this.scope.emit({ type: 'tool_result', callId, name, status, summary, output, exitCode, changedNothing, changed });
  }

  private adoptPlan(text: string): void {
    const steps = this.plan.steps.length === 0 ? findPlan(text) : [];
    if (steps.length === 0) return;
    this.plan = { steps, doneCount: 0 };
    this.scope.emit({ type: 'plan', steps: checklist(steps, 0) });
  }

  private advancePlan(): void {
    if (this.plan.doneCount === this.plan.steps.length) return;
    this.scope.emit({ type: 'plan', steps: checklist(this.plan.steps, ++this.plan.doneCount) });
  }
}

function withId(call: RequestedCall): ToolCall {
  return { ...call, id: `call_${shortId()}` };
}

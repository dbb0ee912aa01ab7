import type { Answer, Choice, Proposal } from '../../core/approval.js';
import { counted } from '../../core/quantities.js';
import type { ToolResult } from '../../registry/contract.js';
import type { TurnScope } from '../scope.js';
import { oneLine } from '../wording/request.js';
import { CommandRun } from './command-run.js';
import { decide } from './policy.js';
import type { Recorder } from './recorder.js';
import { type Refusal, type Review, reviewOther } from './review.js';
import { type Approved, lookAgain, type RetryReason } from './second-look.js';
import { reviewSend } from './send-review.js';
import { cancelled, mistake, type Verdict } from './verdict.js';

export interface Pending extends Partial<RetryReason> {
  callId: string;
  proposal: Proposal;
  mustAsk: boolean;
  /** No conversation follows, so there is none to allow reads for. */
  standsAlone?: boolean;
  /** For something to send: no earlier consent covers it, and none is on offer. */
  asksEveryTime?: boolean;
  mcp?: Review['mcp'];
  isEdited?: boolean;
}

type Execute = (approved: Proposal, run: CommandRun | undefined) => Promise<ToolResult>;
/** A `Pending` calls for another card. */
type Outcome = ToolResult | Verdict | Pending;

/** Takes proposals from review, through as many cards as it takes, to a result or a no. One serves a turn. */
export class Approver {
  private readonly scope: TurnScope;
  private hasSentBack = false;

  constructor(scope: TurnScope) {
    this.scope = scope;
  }

  async handle(first: Pending, execute: Execute): Promise<ToolResult | Verdict> {
    let pending = first;
    for (;;) {
      const outcome = await this.ask(pending, execute);
      if (!('callId' in outcome)) return outcome;
      pending = { ...outcome, mustAsk: true };
    }
  }

  private async ask(pending: Pending, execute: Execute): Promise<Outcome> {
    const { approvals, permissions, signal } = this.scope;
    const { proposal, callId, setback } = pending;
    const review = await this.review(pending);
    if ('refusal' in review) return refused(proposal, review);
    if (pending.mcp) review.undo ??= await (await import('./undo-review.js')).reviewServerCall(this.scope);
    // A command that was left running may be a server, so whether to wait for it is for the user to say.
    const mustAsk = review.mustAsk || pending.mustAsk || (review.undo?.blocker?.isLeft === true && !permissions.yes);
    const decision = decide({ ...review, mcp: pending.mcp, mustAsk }, permissions);
    if (decision.action === 'refuse') return refused(proposal, { refusal: decision.reason });
    if (review.faults.length > 0 && !this.hasSentBack && !pending.isEdited && !setback) {
      this.hasSentBack = true;
      const summary = `Sent back ${nameOf(proposal)}: ${review.warnings[0]?.replace(/\.$/, '')}`;
      const output = `This was not run. ${review.faults.join('\n')}\nCorrect the command.`;
      return { ...mistake(summary, output), breaksSequence: true };
    }
    this.hasSentBack = false;

    const { risk, notes, runs } = review;
    const warnings = warningsOf(review, pending);
    const choices = decision.action === 'ask' ? this.choicesFor(review, pending) : [];
    const card = { callId, proposal: review.proposal, risk, place: runs?.place, notes, warnings, choices };
    const answered = approvals.present(card, signal);
    const warming = new AbortController();
    if (choices.length > 0 && review.undo?.plan) void review.undo.store.warmUp(review.undo.plan, warming.signal);
    try {
      const answer = await answered;
      if (answer.choice === 'approve_without_undo') warming.abort();
      const next = { ...pending, proposal: review.proposal, setback: undefined, hindrance: undefined };
      return await this.actOn(answer, next, { ...review, wasAsked: choices.length > 0 }, execute);
    } finally {
      warming.abort();
    }
  }

  /** Rating, pre-flight and preview are the heavy part, and load on first use. */
  private async review({ proposal, isEdited = false, asksEveryTime = false }: Pending): Promise<Review | Refusal> {
    switch (proposal.kind) {
      case 'command':
        return (await import('./command-review.js')).reviewCommand(proposal, isEdited, this.scope);
      case 'edit':
      case 'edits':
        return (await import('./edit-review.js')).reviewEdit(proposal, this.scope);
      case 'send':
        return reviewSend(proposal, asksEveryTime, this.scope);
      case 'other':
        return reviewOther(proposal);
    }
  }

  private choicesFor({ kind, risk, runs, undo, mustAsk }: Review, pending: Pending): Choice[] {
    const canConsent = kind === 'send' && !pending.asksEveryTime;
    const offers: [Choice, boolean | undefined][] = [
      ['approve', true],
      ['edit', kind === 'command' || kind === 'send'],
      ['insert', runs && this.scope.shell.insert !== undefined],
      ['decline', true],
      ['allow_reads', kind === 'command' && risk === 'read' && !mustAsk && !pending.standsAlone],
      ['allow_conversation', canConsent],
      ['allow_always', canConsent],
      ['scratch', runs?.place.busy !== undefined && runs.place.kind === 'hooked'],
      ['approve_alongside', undo?.blocker !== undefined],
      ['approve_without_undo', undo?.plan && (undo.isCostly || pending.copyHasFailed)],
    ];
    return offers.filter(([, isOffered]) => isOffered).map(([choice]) => choice);
  }

  private async actOn(answer: Answer, pending: Pending, review: Approved, execute: Execute): Promise<Outcome> {
    const { permissions, outbound } = this.scope;
    const { proposal } = pending;
    const { choice } = answer;
    if (choice === 'unanswered') return this.unanswered(pending, review);
    if (choice === 'decline' || (choice === 'edit' && !answer.text.trim())) {
      const summary = `Declined ${nameOf(proposal)}`;
      return { status: 'declined', summary, output: 'The user declined this.', stop: 'declined' };
    }
    if (choice === 'edit') return { ...pending, proposal: edited(proposal, answer.text), isEdited: true };
    if (choice === 'insert') return this.insert(pending, review);

    // The mode may have changed while the card was open.
    const decision = decide({ ...review, mcp: pending.mcp }, permissions);
    if (decision.action === 'refuse') return refused(proposal, { refusal: decision.reason });
    if (choice === 'allow_reads') permissions.reads = true;
    if (proposal.kind === 'send') {
      outbound.noteAnswer(proposal.destination, choice);
      outbound.record(proposal);
    }

    const recorder = await this.recorderFor(choice, pending, review);
    const retry = recorder
      ? await recorder.prepare(review, pending.isRedrawn)
      : (await lookAgain(review, pending.isRedrawn)).retry;
    if (retry) return { ...pending, ...retry };
    await this.scope.audited();
    const run = this.runFor(pending, review, choice === 'scratch');
    const result = await execute({ ...proposal }, run).catch(async (error: unknown) => {
      await recorder?.end(run);
      throw error;
    });
    const remark = await recorder?.end(run);
    return run?.setback ? { ...pending, setback: run.setback, hindrance: run.hindrance } : withRemark(result, remark);
  }

  private unanswered({ mcp, mustAsk }: Pending, review: Review): Verdict {
    const judged = { ...review, mcp, mustAsk: review.mustAsk || mustAsk };
    const flag = (['yes', 'online'] as const).find(
      (name) => decide(judged, { ...this.scope.permissions, [name]: true }).action === 'run',
    );
    const verdict = cancelled('it needs an approval that nobody could give', 'needs_approval');
    return { ...verdict, summary: `${verdict.summary}. Ask from a terminal${flag ? `, or add --${flag}` : ''}.` };
  }

  private async recorderFor(
    choice: Choice,
    { callId, proposal }: Pending,
    { undo, kind }: Review,
  ): Promise<Recorder | undefined> {
    const terms = {
      name: nameOf(proposal),
      callId,
      isEdit: kind === 'edit',
      isAlongside: choice === 'approve_alongside' || choice === 'scratch',
      isWithoutUndo: choice === 'approve_without_undo',
    };
    return undo && new (await import('./recorder.js')).Recorder(undo, terms, this.scope);
  }

  private runFor(
    { callId, proposal, isEdited = false }: Pending,
    { runs }: Review,
    scratch: boolean,
  ): CommandRun | undefined {
    if (proposal.kind !== 'command' || !runs) return undefined;
    return new CommandRun({ callId, shown: proposal.command, runs, isEdited, scratch }, this.scope);
  }

  private async insert(pending: Pending, { runs }: Review): Promise<Verdict | Pending> {
    const notTyped = runs && (await this.scope.shell.insert?.(runs.command, runs.place));
    if (notTyped) return { ...pending, setback: `Nothing was typed: ${notTyped.reason}.`, hindrance: notTyped.reason };
    const output = 'The user took the command to their own prompt. It has not been run.';
    return { status: 'ok', summary: `Put ${nameOf(pending.proposal)} on your prompt`, output, stop: 'declined' };
  }
}

function warningsOf({ warnings, runs, undo }: Review, { setback, hindrance }: Pending): string[] {
  const busy = runs?.place.busy;
  const notYet = busy && busy !== hindrance && `Nothing can be typed there yet: ${busy}.`;
  const wait = undo?.blocker && `${undo.blocker.name} still runs in this project, and this waits for it to end.`;
  return [...new Set([setback, ...warnings, notYet, wait])].flatMap((warning) => warning || []);
}

function withRemark(result: ToolResult, remark: string | undefined): ToolResult {
  if (remark && result.action === 'result') return { ...result, output: `${result.output}\n${remark}` };
  return remark && result.action === 'error' ? { ...result, message: `${result.message}\n${remark}` } : result;
}

function edited(proposal: Proposal, text: string): Proposal {
  if (proposal.kind === 'command') return { kind: 'command', command: text };
  return proposal.kind === 'send' ? { ...proposal, text } : proposal;
}

function refused(proposal: Proposal, { refusal }: Refusal): Verdict {
  const output = `Refused: ${refusal}. Asking again will not change that.`;
  return { status: 'refused', summary: `Refused ${nameOf(proposal)}: ${refusal}`, output, breaksSequence: true };
}

function nameOf(proposal: Proposal): string {
  switch (proposal.kind) {
    case 'command':
      return `\`${oneLine(proposal.command)}\``;
    case 'edit':
      return `the edit of ${proposal.path}`;
    case 'edits':
      return `the edit of ${counted(proposal.files.length, 'file')}`;
    case 'send':
      return `sending to ${proposal.destination}`;
    case 'other':
      return `"${oneLine(proposal.summary)}"`;
  }
}

import { type Answer, approves, type Choice, type Proposal } from '../../core/approval.js';
import { messageOf } from '../../core/failure.js';
import { counted } from '../../core/quantities.js';
import type { ToolResult } from '../../registry/contract.js';
import type { Tried, TurnScope } from '../scope.js';
import { oneLine } from '../wording/request.js';
import { exactGrant, projectAt, setGrant } from './allowances.js';
import { CommandRun } from './command-run.js';
import type { Findings } from './findings.js';
import { type Decision, decide } from './policy.js';
import type { Recorder } from './recorder.js';
import type { Rehearsing } from './rehearsing.js';
import { type Refusal, type Review, type Runnable, reviewOther } from './review.js';
import { type Approved, lookAgain, type RetryReason } from './second-look.js';
import { reviewSend } from './send-review.js';
import { cancelled, mistake, type Verdict } from './verdict.js';

export interface Pending extends Partial<RetryReason> {
  callId: string;
  proposal: Proposal;
  mustAsk: boolean;
  /** It was only read out of a code block, so it would ask again whatever is allowed. */
  isBlock?: boolean;
  /** No conversation follows, so there is none to allow reads for. */
  standsAlone?: boolean;
  /** For something to send: no earlier consent covers it, and none is on offer. */
  asksEveryTime?: boolean;
  mcp?: Review['mcp'];
  isEdited?: boolean;
  tried?: Tried;
  /** What the rehearsal for the last card found, and in which place. */
  rehearsed?: { findings: Findings; identity?: string };
}

type Execute = (approved: Proposal, run: CommandRun | undefined) => Promise<ToolResult>;
/** A `Pending` calls for another card. */
type Outcome = ToolResult | Verdict | Pending;

/** In a row. The next command gets its card, fault and all. */
const MAX_SENT_BACK = 2;

/** Takes proposals from review, through as many cards as it takes, to a result or a no. One serves a turn. */
export class Approver {
  private readonly scope: TurnScope;
  /** The commands that went back to the model since the last card. */
  private sentBack: string[] = [];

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
    const { proposal, setback } = pending;
    this.scope.refreshSettings();
    const review = await this.review(pending);
    if ('refusal' in review) return refused(proposal, review);
    if (pending.mcp) review.undo ??= await (await import('./undo-review.js')).reviewServerCall(this.scope);
    const decision = this.decide(review, pending);
    if (decision.action === 'refuse') return refused(proposal, { refusal: decision.reason });
    if (review.faults.length > 0 && this.sentBack.length === 0 && !pending.isEdited && !setback) {
      this.sentBack.push(commandOf(proposal));
      const summary = `Sent back ${nameOf(proposal)}: ${review.warnings[0]?.replace(/\.$/, '')}`;
      const output = `This was not run. ${review.faults.join('\n')}\nCorrect the command.`;
      return { ...mistake(summary, output), breaksSequence: true };
    }
    const rehearsing = await this.startRehearsal(review, decision, pending);
    try {
      return await this.show(review, rehearsing, pending, execute);
    } finally {
      rehearsing?.stop();
    }
  }

  private decide(review: Review, pending: Pending): Decision {
    const { permissions, readsOnly } = this.scope;
    // A command that was left running may be a server, so whether to wait for it is for the user to say.
    const mustAsk = review.mustAsk || pending.mustAsk || (review.undo?.blocker?.isLeft === true && !permissions.yes);
    return decide({ ...review, mcp: pending.mcp, mustAsk, readsOnly }, permissions);
  }

  /** A `read` that runs unasked tells as much by running, and an allowed test run would be held each time for nothing. */
  private async startRehearsal(review: Review, decision: Decision, pending: Pending): Promise<Rehearsing | undefined> {
    const { rehearses } = this.scope;
    const isUnaskedRead = decision.action === 'run' && review.risk === 'read';
    if (!rehearses || !review.rehearsable || (isUnaskedRead && rehearses === 'for_cards')) return undefined;
    const { Rehearsing, isKnownToBeSlow } = await import('./rehearsing.js');
    if (decision.action === 'run' && isKnownToBeSlow(review.rehearsable.command, this.scope)) return undefined;
    const { rehearsed } = pending;
    const known = rehearsed?.identity === review.runs?.place.identity ? rehearsed?.findings : undefined;
    return new Rehearsing(review, review.rehearsable, known, this.scope);
  }

  private async show(
    first: Review,
    rehearsing: Rehearsing | undefined,
    pending: Pending,
    execute: Execute,
  ): Promise<Outcome> {
    const { approvals, signal } = this.scope;
    const { review, findings } = (await rehearsing?.hold()) ?? { review: first };
    const decision = this.decide(review, pending);
    if (decision.action === 'refuse') return refused(pending.proposal, { refusal: decision.reason });
    const mayGoBack = this.mayGoBack(pending);
    if (rehearsing && findings?.fault && mayGoBack) return this.sendBack(pending.proposal, rehearsing);

    const { risk, notes, runs } = review;
    const choices = decision.action === 'ask' ? this.choicesFor(review, pending) : [];
    const rehearsal = choices.length > 0 || findings ? rehearsing?.shown(findings) : undefined;
    const [{ callId }, warnings] = [pending, warningsOf(review, pending)];
    const card = { callId, proposal: review.proposal, risk, place: runs?.place, notes, warnings, rehearsal, choices };
    const answered = approvals.present(
      { ...card, targets: review.targets, ...review.shows },
      signal,
      findings ? undefined : rehearsing?.filling,
    );
    const warming = new AbortController();
    if (choices.length > 0 && review.undo?.plan) void review.undo.store.warmUp(review.undo.plan, warming.signal);
    try {
      const answer = await answered;
      if (answer.choice === 'approve_without_undo') warming.abort();
      const found = rehearsing?.findings;
      const latest = (await rehearsing?.finish()) ?? review;
      const rehearsed = found && { findings: found, identity: runs?.place.identity };
      const next = { ...pending, proposal: review.proposal, setback: undefined, hindrance: undefined, rehearsed };
      const hasLapsed = rehearsing?.lapse && (answer.choice === 'unanswered' || approves(answer.choice));
      if (hasLapsed && found?.fault && mayGoBack) return await this.sendBack(pending.proposal, rehearsing);
      this.sentBack = [];
      if (hasLapsed) return { ...next, setback: rehearsing.lapse };
      return await this.actOn(answer, next, { ...latest, wasAsked: choices.length > 0 }, execute);
    } finally {
      warming.abort();
    }
  }

  /** A model that writes the same again may know better, and one on another machine gets no rehearsal's output. */
  private mayGoBack({ proposal, isEdited, setback }: Pending): boolean {
    const { sentBack } = this;
    const isFresh = sentBack.length < MAX_SENT_BACK && !sentBack.includes(commandOf(proposal));
    return isFresh && !isEdited && !setback && this.scope.models.isLocal;
  }

  private async sendBack(proposal: Proposal, rehearsing: Rehearsing): Promise<Verdict> {
    this.sentBack.push(commandOf(proposal));
    const publicSummary = `Sent back ${nameOf(proposal)}, which failed its rehearsal`;
    const summary = `${publicSummary}: ${oneLine(rehearsing.findings?.fault ?? '', 160).replace(/\.$/, '')}`;
    return { ...mistake(summary, await rehearsing.advice()), publicSummary, breaksSequence: true };
  }

  /** Rating, pre-flight and preview are the heavy part, and load on first use. */
  private async review({
    proposal,
    tried,
    isEdited = false,
    asksEveryTime = false,
  }: Pending): Promise<Review | Refusal> {
    switch (proposal.kind) {
      case 'command':
        return (await import('./command-review.js')).reviewCommand(proposal, isEdited, this.scope);
      case 'edit':
      case 'edits':
        return (await import('./edit-review.js')).reviewEdit(proposal, this.scope);
      case 'send':
        return reviewSend(proposal, asksEveryTime, this.scope);
      case 'other':
        return tried?.kept
          ? (await import('./keep-review.js')).reviewKeeping(proposal, tried, this.scope)
          : reviewOther(proposal);
    }
  }

  private choicesFor({ kind, risk, runs, undo, mustAsk }: Review, pending: Pending): Choice[] {
    const canConsent = kind === 'send' && !pending.asksEveryTime;
    const asksAgain = mustAsk || pending.standsAlone || pending.isBlock || risk === 'danger';
    const allowsIn = asksAgain ? undefined : runs?.place;
    const offers: [Choice, boolean | undefined][] = [
      ['approve', true],
      ['edit', kind === 'command' || kind === 'send'],
      ['insert', runs && this.scope.shell.insert !== undefined],
      ['decline', true],
      ['allow_reads', kind === 'command' && risk === 'read' && !mustAsk && !pending.standsAlone],
      ['allow_conversation', canConsent || allowsIn !== undefined],
      ['allow_project', allowsIn && projectAt(allowsIn, this.scope) !== undefined],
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
    if (choice === 'edit')
      return { ...pending, proposal: edited(proposal, answer.text), isEdited: true, rehearsed: undefined };
    if (choice === 'insert') return this.insert(pending, review);

    // The mode may have changed while the card was open.
    const decision = this.decide(review, pending);
    if (decision.action === 'refuse') return refused(proposal, { refusal: decision.reason });
    if (choice === 'allow_reads') permissions.reads = true;
    if (review.runs && (choice === 'allow_conversation' || choice === 'allow_project'))
      await this.allow(review.runs, choice === 'allow_project');
    if (proposal.kind === 'send') {
      outbound.noteAnswer(proposal.destination, choice);
      outbound.record(proposal);
    }

    const recorder = await this.recorderFor(choice, pending, review);
    const retry = recorder
      ? await recorder.prepare(review, pending.isRedrawn)
      : (await lookAgain(review, pending.isRedrawn)).retry;
    if (retry) return { ...pending, ...retry, rehearsed: retry.isRedrawn ? undefined : pending.rehearsed };
    await this.scope.audited();
    const run = this.runFor(pending, review, choice === 'scratch');
    const result = await execute({ ...proposal }, run).catch(async (error: unknown) => {
      await recorder?.end(run);
      throw error;
    });
    const remark = await recorder?.end(run);
    return run?.setback ? { ...pending, setback: run.setback, hindrance: run.hindrance } : withRemark(result, remark);
  }

  /** Only that very line: with more arguments, it is a command that the user has not seen. */
  private async allow({ command, place }: Runnable, isForProject: boolean): Promise<void> {
    const { scope } = this;
    const grant = exactGrant(command, place, scope);
    const project = isForProject ? projectAt(place, scope) : undefined;
    await setGrant(project ? { text: command, isExact: true, project } : grant, true, scope).catch((error: unknown) => {
      scope.emit({ type: 'notice', message: `It is allowed only in this conversation. ${messageOf(error)}` });
      return setGrant(grant, true, scope);
    });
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
    { undo, kind, rehearsal }: Review,
  ): Promise<Recorder | undefined> {
    const terms = {
      name: nameOf(proposal),
      callId,
      isEdit: kind === 'edit',
      isAlongside: choice === 'approve_alongside' || choice === 'scratch',
      isWithoutUndo: choice === 'approve_without_undo',
      rehearsal,
    };
    return undo && new (await import('./recorder.js')).Recorder(undo, terms, this.scope);
  }

  private runFor(
    { callId, proposal, isEdited = false }: Pending,
    { runs, isMended }: Review,
    scratch: boolean,
  ): CommandRun | undefined {
    if (proposal.kind !== 'command' || !runs) return undefined;
    return new CommandRun({ callId, shown: proposal.command, runs, isEdited, isMended, scratch }, this.scope);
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

function commandOf(proposal: Proposal): string {
  return proposal.kind === 'command' ? proposal.command : '';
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

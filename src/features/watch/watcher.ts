import type { Conversation } from '../../agent/conversation.js';
import { isYes } from '../../agent/gate/question.js';
import type { TurnScope } from '../../agent/scope.js';
import { askToSend } from '../../agent/switching.js';
import { oneLine } from '../../agent/wording/request.js';
import { Failure, messageOf } from '../../core/failure.js';
import { grouped } from '../../core/quantities.js';
import type { PaneSet } from '../../terminal/pane/pane-set.js';
import type { PaneShell } from '../../terminal/pane/pane-shell.js';
import { Allowance } from './allowance.js';
import { look, sightOfLog, sightOfPanes } from './look.js';
import { type LineKind, Sifter } from './sifter.js';

export interface Watch {
  goal: string;
  /** Absent for the target, whichever that is. */
  pane: string | undefined;
  /** The pane is read only for the sake of this watch. */
  hasAdded: boolean;
  destination: string | undefined;
  sifter: Sifter;
  looks: number;
  /** Model calls for new errors, and for other new output. */
  allowances: Record<'urgent' | 'plain', Allowance>;
  stopListening(): void;
}

/** Output has settled when the pane has been quiet this long. An error waits as long for the lines that explain it. */
const SETTLE_MS = 1500;
/** A log may never rest, and its trouble may be in words that the sifter does not know. */
const MAX_UNREST_MS = 10_000;

/** Has the model look at a pane with a goal in mind. Its one timer runs only while something waits to be looked at. */
export class Watcher {
  current: Watch | undefined;
  private readonly conversation: Conversation;
  private readonly panes: PaneSet | undefined;
  private timer: NodeJS.Timeout | undefined;
  private looking: AbortController | undefined;
  private hasEnded = false;
  /** Set until the output has settled. */
  private printedAt: number | undefined;
  private urgentSince: number | undefined;
  private newsSince: number | undefined;

  constructor(conversation: Conversation, panes: PaneSet | undefined) {
    this.conversation = conversation;
    this.panes = panes;
    conversation.onDemand(() => this.looking?.abort());
  }

  /** False when the user would not have the pane sent to a model on another machine. */
  start(goal: string, named: string | undefined): Promise<boolean> {
    const { panes, conversation } = this;
    return conversation.inTurn(async (scope) => {
      const { name, destination } = await scope.models.ready(scope.signal);
      const warning = `While it watches, ${name} gets your pane's new output without your asking.`;
      if (destination && !isYes(await askToSend(destination, warning, scope))) return false;
      const pane = named === panes?.target.id ? undefined : named;
      if (pane && !panes) throw new Failure('usage', `There is no pane ${pane}, since this session is not in tmux.`);
      const isSame = pane === this.current?.pane;
      const hasAdded = isSame ? Boolean(this.current?.hasAdded) : !panes?.shellOf(pane);
      if (pane) await panes?.add(pane);
      if (isSame && this.current) this.current.hasAdded = false;
      this.stop();
      this.current = {
        goal,
        pane,
        hasAdded,
        destination,
        sifter: new Sifter(goal, (kind) => this.noteRepeat(kind)),
        looks: 0,
        allowances: { urgent: new Allowance(4, 20_000), plain: new Allowance(3, 60_000) },
        stopListening: this.listen(pane),
      };
      conversation.announceStatus({ watching: true });
      return true;
    });
  }

  stop(): void {
    clearTimeout(this.timer);
    this.looking?.abort();
    const { pane, hasAdded, stopListening } = this.current ?? {};
    stopListening?.();
    // It may have closed, or become the target.
    if (pane && hasAdded) void this.panes?.remove(pane).catch(() => {});
    [this.current, this.timer, this.printedAt] = [undefined, undefined, undefined];
    [this.urgentSince, this.newsSince] = [undefined, undefined];
    this.hasEnded = false;
    this.conversation.announceStatus({ watching: false });
  }

  private get shell(): PaneShell | undefined {
    return this.panes?.shellOf(this.current?.pane);
  }

  private listen(pane: string | undefined): () => void {
    const { panes } = this;
    const other = pane ? panes?.shellOf(pane) : undefined;
    const stops = [
      panes?.onPrint((shell, chunk) => shell === this.shell && this.notePrint(chunk)),
      (other ?? panes)?.onCommandEnd(() => {
        this.hasEnded = true;
        this.schedule();
      }),
      panes?.onLeave((id) => id === pane && this.fail(`${pane} is no longer read.`)),
    ];
    return () => {
      for (const stop of stops) stop?.();
    };
  }

  /** With no chunk, one command has ended or begun, and what is left of the last is told by its record or not at all. */
  private notePrint(chunk: Buffer | undefined): void {
    const sifter = this.current?.sifter;
    const now = performance.now();
    if (chunk) sifter?.feed(chunk, now);
    else sifter?.endCommand();
    this.printedAt = chunk && now;
    const hadUrgent = this.urgentSince !== undefined;
    this.urgentSince = this.hasUrgent() ? (this.urgentSince ?? now) : undefined;
    this.newsSince = sifter?.findings.length ? (this.newsSince ?? now) : undefined;
    // Each piece of a flood comes by here, so a timer that runs is left to find that it is early.
    if (!this.timer || hadUrgent !== (this.urgentSince !== undefined)) this.schedule();
  }

  private hasUrgent(): boolean {
    return this.current?.sifter.findings.some(({ kind }) => kind.isUrgent) ?? false;
  }

  private noteRepeat({ count, example }: LineKind): void {
    if (count >= 100 && /^10+$/.test(String(count)) && !this.conversation.isBusy)
      this.conversation.emit({ type: 'notice', message: `Seen ${grouped(count)} times: ${oneLine(example, 100)}` });
  }

  /** How long until the model should look. Undefined when there is nothing for it. */
  private dueInMs(now: number): number | undefined {
    const { current, printedAt, urgentSince, newsSince = Number.POSITIVE_INFINITY } = this;
    if (!current) return undefined;
    if (this.hasEnded) return 0;
    const { urgent, plain } = current.allowances;
    if (urgentSince !== undefined) return Math.max(urgentSince + SETTLE_MS - now, urgent.waitMs(now));
    const overdueInMs = Math.max(newsSince + MAX_UNREST_MS - now, plain.waitMs(now));
    if (printedAt !== undefined) return Math.max(0, Math.min(printedAt + SETTLE_MS - now, overdueInMs));
    return current.sifter.findings.length > 0 ? plain.waitMs(now) : undefined;
  }

  private schedule(atLeastMs = 0): void {
    clearTimeout(this.timer);
    const delay = this.looking ? undefined : this.dueInMs(performance.now());
    this.timer = delay === undefined ? undefined : setTimeout(() => this.wake(), Math.max(delay, atLeastMs)).unref();
  }

  private wake(): void {
    const now = performance.now();
    if (this.printedAt !== undefined && now - this.printedAt >= SETTLE_MS) {
      this.printedAt = undefined;
      this.current?.sifter.flush(now);
    }
    if (this.hasUrgent()) this.urgentSince ??= now;
    const watch = this.current;
    if (!watch || this.dueInMs(now) !== 0) this.schedule(1);
    else if (this.conversation.isBusy) this.schedule(SETTLE_MS);
    else void this.lookNow(watch);
  }

  private async lookNow(watch: Watch): Promise<void> {
    const looking = new AbortController();
    const work = this.conversation.inTurn(async (scope) => {
      const signal = AbortSignal.any([scope.signal, looking.signal]);
      await this.ask(watch, { ...scope, signal }).catch(
        (error: unknown) => signal.aborted || this.fail(messageOf(error)),
      );
    });
    // Only now, since queueing the work tells whatever is looking to give way.
    this.looking = looking;
    this.timer = undefined;
    await work;
    this.looking = undefined;
    this.urgentSince = this.hasUrgent() ? performance.now() : undefined;
    this.newsSince = undefined;
    this.schedule();
  }

  private async ask(watch: Watch, scope: TurnScope): Promise<void> {
    const { sifter, allowances } = watch;
    const model = await scope.models.ready(scope.signal);
    const { shell, hasEnded } = this;
    if (this.current !== watch || !shell) return;
    if (model.destination && model.destination !== watch.destination) {
      throw new Failure('failed', `The model is now at ${model.destination}. Start /watch again to allow that.`);
    }
    this.hasEnded = false;
    const findings = hasEnded ? [] : sifter.findings;
    const allowance = allowances[this.hasUrgent() ? 'urgent' : 'plain'];
    const sight = await (hasEnded
      ? sightOfPanes(this.conversation.pendingContext, scope)
      : sightOfLog(findings, shell, scope));
    if (sight && !hasEnded) allowance.use(performance.now());
    if (sight) watch.looks++;
    try {
      if (sight) await look(sight, watch.goal, model, scope);
    } finally {
      // A look that gave way to the user is made again.
      if (!this.looking?.signal.aborted) sifter.settle(findings);
    }
  }

  private fail(reason: string): void {
    this.stop();
    this.conversation.emit({ type: 'error', message: `Watching has stopped. ${reason}` });
  }
}

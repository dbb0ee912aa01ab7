import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../core/failure.js';
import type { CardRehearsal } from '../../core/rehearsal.js';
import { cureFor } from '../../sandbox/cure.js';
import { finishBeforeExit } from '../../system/unfinished.js';
import type { TurnScope } from '../scope.js';
import { type Findings, findOut } from './findings.js';
import type { Filling } from './pending-approvals.js';
import type { Rehearsable, Review } from './review.js';

/** The longest that a card waits for its rehearsal. */
const HOLD_MS = 2000;

/** One session is told once that there is no sandbox. */
const toldOfNoSandbox = new WeakSet<TurnScope['approvals']>();

/** For each session, the commands whose rehearsal has outlasted the hold. */
const slowCommands = new WeakMap<TurnScope['approvals'], Set<string>>();

export function isKnownToBeSlow(command: string, { approvals }: TurnScope): boolean {
  return slowCommands.get(approvals)?.has(command) === true;
}

/** One rehearsal, and what becomes of its card while it runs. */
export class Rehearsing {
  findings: Findings | undefined;
  /** Why the open card no longer holds. */
  lapse: string | undefined;
  private readonly first: Review;
  private readonly subject: Rehearsable;
  private readonly scope: TurnScope;
  private readonly stopped = new AbortController();
  private readonly heldOut = delay(HOLD_MS, undefined, { ref: false });
  private readonly found: Promise<void>;
  private filled: Filling['result'] | undefined;
  private reviewed: Promise<Review> | undefined;

  /** `known` are the findings for the card that this one replaces. */
  constructor(review: Review, subject: Rehearsable, known: Findings | undefined, scope: TurnScope) {
    [this.first, this.subject, this.scope] = [review, subject, scope];
    this.findings = known ?? (subject.obstacle ? skipped(subject.obstacle) : undefined);
    this.found = this.findings ? Promise.resolve() : this.rehearse();
    finishBeforeExit(this.found);
  }

  /** Waits as long as a card may be held, and gives the review as it then stands. */
  async hold(): Promise<{ review: Review; findings?: Findings }> {
    const { rehearses, approvals, signal } = this.scope;
    await (rehearses === 'to_the_end' ? this.found : Promise.race([this.found, this.heldOut]));
    signal.throwIfAborted();
    const { findings } = this;
    if (!findings) slowCommands.set(approvals, (slowCommands.get(approvals) ?? new Set()).add(this.subject.command));
    return { review: await this.review(), findings };
  }

  /** What a card shows of these findings, or of none yet. */
  shown(findings: Findings | undefined): CardRehearsal | undefined {
    const { approvals } = this.scope;
    if (findings?.hasNoSandbox && toldOfNoSandbox.has(approvals)) return undefined;
    if (findings?.hasNoSandbox) toldOfNoSandbox.add(approvals);
    return findings?.shown ?? { status: 'running' };
  }

  /** For a card that opens before the end. */
  get filling(): Filling {
    this.filled ??= this.fill();
    return { result: this.filled, stop: () => this.stop('you began to edit it') };
  }

  /** Once the card is answered. Findings that came before that count, and may still make it lapse. */
  async finish(): Promise<Review> {
    if (this.findings) await this.filled;
    this.stop();
    return this.review();
  }

  private review(): Promise<Review> {
    if (!this.findings) return Promise.resolve(this.first);
    this.reviewed ??= this.subject.reviewWith(this.findings);
    return this.reviewed;
  }

  /** What to tell a local model of the fault. */
  async advice(): Promise<string> {
    const { rehearsal, fault = '', cure: known } = this.findings ?? {};
    const { command, facts } = this.subject;
    const cure =
      known ?? (rehearsal && rehearsal.status !== 'skipped' ? await cureFor(command, fault, rehearsal, facts) : '');
    return `This was not run. Tried in a sandbox, it failed:\n${fault}\n${cure}`;
  }

  /** Nothing that it finds from now on counts. */
  stop(reason = 'it had not ended yet'): void {
    this.findings ??= skipped(reason);
    this.stopped.abort();
  }

  private async rehearse(): Promise<void> {
    const { signal, emit } = this.scope;
    emit({ type: 'rehearsing' });
    const findings = await findOut(this.subject, this.first.risk, AbortSignal.any([signal, this.stopped.signal])).catch(
      (error: unknown) => skipped(messageOf(error)),
    );
    this.findings ??= findings;
  }

  private async fill(): Filling['result'] {
    await this.found;
    const { findings, first } = this;
    // No wait comes before these two, so that no answer can slip in between.
    if (findings?.raise) this.lapse = 'The rehearsal raised the rating, so this is a new card.';
    else if (findings?.fault) this.lapse = 'The rehearsal found a fault, so this is a new card.';
    if (this.lapse) return 'lapsed';
    const now = await this.review().catch(() => undefined);
    const promiseOf = ({ undo }: Review): string => JSON.stringify([undo?.possible, undo?.isCostly, undo?.blocker]);
    if (now && promiseOf(now) === promiseOf(first)) return { notes: now.notes, rehearsal: this.shown(findings) };
    this.lapse = 'The rehearsal changed what can be undone, so this is a new card.';
    return 'lapsed';
  }
}

function skipped(reason: string): Findings {
  const rehearsal = { status: 'skipped', reason } as const;
  return { rehearsal, shown: rehearsal };
}

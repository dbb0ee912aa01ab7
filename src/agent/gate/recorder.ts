import { Failure } from '../../core/failure.js';
import { counted, sizeInWords } from '../../core/quantities.js';
import type { Rehearsal } from '../../core/rehearsal.js';
import { finishBeforeExit } from '../../system/unfinished.js';
import { COSTLY_BYTES } from '../../undo/promise.js';
import type { Recording } from '../../undo/recording.js';
import type { UndoRecord } from '../../undo/records.js';
import { whyNoCopy } from '../../undo/revert.js';
import type { TurnScope } from '../scope.js';
import type { CommandRun } from './command-run.js';
import { tellChanges } from './real-changes.js';
import { type Approved, lookAgain, type RetryReason } from './second-look.js';
import { pathsOf, type UndoReview } from './undo-review.js';

export interface RecordTerms {
  name: string;
  callId: string;
  isEdit: boolean;
  /** It does not wait for the project's other changes. */
  isAlongside: boolean;
  isWithoutUndo: boolean;
  /** With one, the user is told what really changed. */
  rehearsal?: Rehearsal;
}

class CopyFailure extends Failure {}

/** A checkpoint with more entries is compared in the background, while the model reads the result. */
const QUICK_ENTRIES = 2000;
/** Such a line succeeds in silence when it matches nothing, and can do nothing that a checkpoint does not see. */
const ONLY_REMOVES = /^(?:rm |find [^|&;\n]* -(?:delete|exec rm ))[^|&;\n]*(?:\\;|';')?$/;
const SLOW_COPY_MS = 2000;
const MAX_COPY_MS = 60_000;
const NOTHING = {
  entries: new Map(),
  uncopied: new Set<string>(),
  madeAtMs: 0,
  coverage: { trees: [], singles: [], siblingsOf: [] },
};

/** Keeps the record of one approved change. */
export class Recorder {
  private readonly undo: UndoReview;
  /** Of the checkpoint that was taken. */
  private plan: UndoReview['plan'];
  private readonly terms: RecordTerms;
  private readonly scope: TurnScope;
  private recording: Recording | undefined;

  constructor(undo: UndoReview, terms: RecordTerms, scope: TurnScope) {
    [this.undo, this.terms, this.scope] = [undo, terms, scope];
  }

  /** Waits its turn in the project, checks that the card still holds, and takes the checkpoint. */
  async prepare(review: Approved, isRedrawn?: boolean): Promise<RetryReason | undefined> {
    try {
      const { retry, undo } = await lookAgain(review, isRedrawn, await this.takeTurn());
      await (retry || !undo ? this.discard() : this.save(undo));
      return retry;
    } catch (error) {
      await this.discard();
      if (error instanceof CopyFailure) return { setback: error.message, copyHasFailed: true };
      throw error;
    }
  }

  /** Resolves to whether another change has ended since the review. */
  private async takeTurn(): Promise<boolean> {
    const { store, cwd, project, plan, isOpenEnded, mayOutlive } = this.undo;
    const { name, callId, isEdit, isAlongside, isWithoutUndo } = this.terms;
    const { origin, signal, emit, permissions, settings } = this.scope;
    const obstacle = isWithoutUndo ? 'it was run without undo' : this.undo.obstacle;
    const draft = {
      kind: 'change',
      name,
      callId,
      isEdit,
      cwd,
      project,
      ...origin,
      isOpenEnded,
      mayOutlive,
      obstacle,
    } as const;
    const onWait = ({ header }: UndoRecord): void =>
      emit({ type: 'notice', message: `Waiting for ${header.name}, which still runs in this project.` });
    const patienceMs = permissions.yes ? settings.command_timeout * 1000 : undefined;
    const passes = (): boolean => isAlongside || !plan;
    const begun = await this.attempt(() => store.begin(draft, pathsOf(plan), { passes, patienceMs, signal, onWait }));
    this.recording = begun?.recording;
    return (begun?.lastEndMs ?? 0) >= (plan?.madeAtMs ?? Number.POSITIVE_INFINITY);
  }

  private async save({ plan, store, project }: UndoReview): Promise<void> {
    const { signal, emit } = this.scope;
    // The user wants the space, which the cached checkpoint would keep.
    if (this.terms.isWithoutUndo) await this.attempt(() => store.forgetProject(project));
    this.plan = this.terms.isWithoutUndo ? undefined : plan;
    const held = this.plan ?? NOTHING;
    const message = `Copying for undo, of ${counted(held.entries.size, 'file')}. Later checkpoints take only what changed.`;
    const slow = setTimeout(() => emit({ type: 'notice', message }), SLOW_COPY_MS);
    const limit = AbortSignal.timeout(MAX_COPY_MS);
    const saving = async (): Promise<unknown> =>
      this.recording?.save(held, AbortSignal.any([signal, limit])).catch((error: unknown) => {
        throw limit.aborted ? new Error(`it took over ${MAX_COPY_MS / 1000} s`) : error;
      });
    if (!(await this.attempt(saving).finally(() => clearTimeout(slow)))) await this.discard();
  }

  private async discard(): Promise<void> {
    await this.recording?.discard().catch(() => {});
    this.recording = undefined;
  }

  /** Closes the record, now or when the command ends. Resolves to what the model should know of it. */
  async end(run: CommandRun | undefined): Promise<string | undefined> {
    if (run && !run.ending) await this.discard();
    const { recording } = this;
    if (!recording) return undefined;
    // A prompt that the command opened takes input that nobody here sees the end of.
    const mayGoOn =
      this.undo.plan &&
      (this.undo.mayOutlive || (run?.ending?.state === 'still_running' && run.ending.opened !== undefined));
    const close = (): Promise<void> => this.undo.store.close(recording, mayGoOn);
    const isSlow = (this.undo.plan?.entries.size ?? 0) > QUICK_ENTRIES && !this.undo.isCostly;
    const left = run?.ending?.leftRunning;
    if (left) {
      await recording.leaveOpen(left, run.ending?.state === 'finished').catch(() => {});
      void left.ended.then(() => finishBeforeExit(close()));
    } else if (isSlow) finishBeforeExit(close().then(() => this.tellLater()));
    else {
      await close();
      if (run && !mayGoOn) run.changed = this.realChanges();
      if (run && !mayGoOn) run.changedNothing = this.hasMatchedNothing(run.command) || undefined;
    }
    const bytes =
      (left || mayGoOn) && !this.terms.isWithoutUndo
        ? (this.undo.plan?.targetBytes ?? 0)
        : recording.record.header.bytes;
    if (bytes < COSTLY_BYTES) return undefined;
    return `[The undo copy keeps ${sizeInWords(bytes)} of disk in use. The user can free it with \`panemate undo --purge\`.]`;
  }

  private hasMatchedNothing(command: string): boolean {
    const { plan, undo } = this;
    const sawAll = plan && !plan.obstacle && !undo.isOpenEnded && plan.leftOut.length + plan.uncopied.size === 0;
    return Boolean(sawAll) && this.recording?.changes?.length === 0 && ONLY_REMOVES.test(command);
  }

  private realChanges(): string | undefined {
    const { plan, undo } = this;
    const [changes, { rehearsal }] = [this.recording?.changes, this.terms];
    return (
      changes && plan && rehearsal && tellChanges({ changes, plan, cwd: undo.cwd, home: undo.store.home }, rehearsal)
    );
  }

  private tellLater(): void {
    const changed = this.realChanges();
    if (changed) this.scope.emit({ type: 'notice', message: `${this.terms.name}: ${changed}` });
  }

  /** Where the card promised nothing, a store that fails stops nothing. */
  private async attempt<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (cause) {
      if (this.scope.signal.aborted || cause instanceof Failure) throw cause;
      if (this.terms.isWithoutUndo || this.undo.obstacle) return undefined;
      const message = `No undo copy could be made: ${whyNoCopy(cause, this.undo.store)}, or run without undo.`;
      throw new CopyFailure('failed', message, { cause });
    }
  }
}

import { setMaxListeners } from 'node:events';
import { DEFAULT_PROFILE, type Profile } from '../config/profile.js';
import type { Settings } from '../config/settings-schema.js';
import type { Answer, Card, Mode } from '../core/approval.js';
import type { CopilotEvent, DoneReason, Status } from '../core/events.js';
import { Failure, messageOf } from '../core/failure.js';
import type { GivenPicture, RequestedCall } from '../core/messages.js';
import type { Loan } from '../core/model.js';
import type { AnswerReceipt } from '../core/session.js';
import type { Environment, Shell } from '../core/shell.js';
import { shortId } from '../core/short-id.js';
import { Outbound } from '../outbound/outbound.js';
import type { SecretVault } from '../privacy/secrets/vault.js';
import type { ToolCatalog } from '../registry/catalog.js';
import { Archive } from '../store/archive.js';
import { auditRecordOf } from '../store/audit-log.js';
import type { UndoStore } from '../undo/store.js';
import { ActiveModel, type ModelSources } from './active-model.js';
import { Asides } from './asides.js';
import type { FeatureParts } from './feature-parts.js';
import { PendingApprovals } from './gate/pending-approvals.js';
import type { Permissions } from './gate/policy.js';
import { OfferedTools } from './offered-tools.js';
import { keepUnsent, PendingContext } from './pending-context.js';
import type { TurnScope, WaitControls } from './scope.js';
import { failOver } from './switching.js';
import { Thread } from './thread.js';
import { Turn } from './turn.js';
import { Warmer } from './warmer.js';

export interface ConversationOptions extends ModelSources {
  shell: Shell;
  settings: Settings;
  vault: SecretVault;
  /** Without it, nothing is saved. */
  stateFolder?: string;
  environment?: Environment;
  openUndo?(): Promise<UndoStore>;
  catalog: ToolCatalog;
  startingTools: readonly string[];
  startFeatures(conversation: Conversation): FeatureParts[];
  emit(event: CopilotEvent): void;
  /** The target pane's id. */
  target?(): string;
  /** Offer exactly these tools. */
  tools?: readonly string[];
  profile?: Profile;
  yes?: boolean;
  online?: boolean;
  sendPictures?: boolean;
  dryRun?: boolean;
  raw?: boolean;
  rehearses?: TurnScope['rehearses'];
  /** In place of the settings'. */
  mode?: Mode;
  refreshSettings?(): void;
  /** For a background task: the conversation whose permissions, consents and audit log it shares. */
  parent?: Conversation;
}

/** Runs turns one after another, and emits all that happens. */
export class Conversation {
  readonly features: readonly FeatureParts[];
  readonly models: ActiveModel;
  readonly outbound: Outbound;
  readonly pendingContext: PendingContext;
  readonly archive: Archive | undefined;
  readonly asides = new Asides();
  thread: Thread;
  profile: Profile | undefined;
  private readonly options: ConversationOptions;
  private readonly approvals = new PendingApprovals((event) => this.emit(event));
  private readonly warmer: Warmer;
  private readonly yielders = [(): void => this.warmer.cancel()];
  private readonly permissions: Permissions;
  private readings: Pick<Status, 'memory' | 'watching' | 'tasks'> = {};
  /** As of the last status, since a surface asks with each frame, and the stored ones are in a file. */
  private consents: string[] | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private queued = 0;
  private isClosed = false;
  private current = new AbortController();
  private wait: WaitControls | undefined;
  /** Of the request under way. */
  private turn: TurnScope | undefined;
  /** Saving that is turned on begins with the next conversation, so that no file lacks its start. */
  private isSaved = true;

  constructor(options: ConversationOptions) {
    const { settings, stateFolder, vault, yes = false, online = false, sendPictures, parent } = options;
    this.options = options;
    this.profile = parent?.profile ?? options.profile;
    const mode = options.mode ?? settings.mode;
    this.permissions = parent?.permissions ?? { mode, yes, online, sendPictures, reads: false, commands: [] };
    if (stateFolder && !parent) {
      const isSaved = (): boolean => {
        this.isSaved &&= settings.save_conversations && !options.dryRun;
        return this.isSaved;
      };
      this.archive = new Archive({
        stateFolder,
        get saveConversations() {
          return isSaved();
        },
        redact: (text) => vault.redact(text).text,
        notify: (message) => this.emit({ type: 'notice', message }),
      });
    }
    this.outbound = parent?.outbound ?? new Outbound(vault, this.archive, settings.offline);
    this.models = new ActiveModel(options, this.outbound, () => this.fitThreadToModel());
    this.features = options.startFeatures(this);
    this.pendingContext = new PendingContext(this.features.flatMap(({ advisers = [] }) => advisers));
    this.warmer = new Warmer(this.pendingContext);
    this.thread = this.newThread();
  }

  get status(): Status {
    const { budget, request } = this.thread;
    const model = this.models.current;
    this.consents ??= this.outbound.consents;
    return {
      model: model?.name,
      mode: this.permissions.mode,
      profile: this.profile?.name === DEFAULT_PROFILE ? undefined : this.profile?.name,
      target: this.options.target?.(),
      context: model && { used: budget.tokensIn(request), window: model.contextWindow },
      sendsTo: [...new Set([...(model?.destination ? [model.destination] : []), ...this.consents])],
      tokensPerSecond: budget.writingSpeed,
      ...this.readings,
    };
  }

  get vault(): SecretVault {
    return this.options.vault;
  }

  get isBusy(): boolean {
    return this.queued > 0;
  }

  get isInTurn(): boolean {
    return this.turn !== undefined;
  }

  /** The turn waits for the user or a command, and has no use for the model. */
  get isWaiting(): boolean {
    return this.asides.running !== undefined || this.openCards.some(({ callId }) => callId);
  }

  private get records(): Archive | undefined {
    return this.archive ?? this.options.parent?.archive;
  }

  get openCards(): Card[] {
    return this.approvals.openCards;
  }

  /** `pipedInput` is given to the model as data. With `firstCall`, the turn starts as if the model had made it. */
  send(
    request: string,
    pipedInput?: string,
    firstCall?: RequestedCall,
    pictures: GivenPicture[] = [],
  ): Promise<DoneReason> {
    this.refreshSettings();
    return this.inTurn(async (scope) => {
      this.turn = scope;
      this.emit({ type: 'request', text: request });
      const reason = await this.runTurn(request, pipedInput, firstCall, pictures, scope).catch(
        (error: unknown): DoneReason => {
          if (scope.signal.aborted) return 'interrupted';
          this.emit({ type: 'error', message: messageOf(error) });
          return error instanceof Failure && error.kind === 'needs_approval' ? 'needs_approval' : 'error';
        },
      );
      this.turn = undefined;
      const [model, speed] = [this.models.current, this.thread.budget.readingSpeed];
      if (model && speed) this.archive?.saveReadingSpeed(model.name, speed);
      this.models.setStandIn(undefined);
      this.announceStatus();
      this.emit({ type: 'done', reason });
      return reason;
    });
  }

  /** False unless a turn is waiting. */
  askAside(question: string): boolean {
    if (!this.turn || !this.isWaiting) return false;
    this.refreshSettings();
    this.asides.ask(question, this.turn, (later) => void this.send(later));
    return true;
  }

  refreshSettings(): void {
    this.options.refreshSettings?.();
  }

  /** Runs work when no turn is under way, and holds later requests back until it ends. `stop` aborts its signal. */
  inTurn<T>(work: (scope: TurnScope) => Promise<T>): Promise<T> {
    for (const giveWay of this.yielders) giveWay();
    this.queued++;
    const result = this.queue
      .then(() => {
        this.current = new AbortController();
        if (this.isClosed) this.stop();
        // Each of a reply's parallel calls listens, and past ten Node would print a warning.
        setMaxListeners(0, this.current.signal);
        return work(this.scopeFor(this.current.signal));
      })
      .finally(() => this.queued--);
    this.queue = result.catch(() => {});
    return result;
  }

  /** `giveWay` is called whenever new work is queued, so that work in the background can make room. */
  onDemand(giveWay: () => void): void {
    this.yielders.push(giveWay);
  }

  /** A `failure` only makes a question likely, so less is spent on it. */
  showIntent(sign?: 'failure'): void {
    this.refreshSettings();
    if (this.isBusy || !this.options.settings.warm_up) return;
    this.warmer[sign ? 'readAhead' : 'poke']((signal) => ({ ...this.scopeFor(signal), emit: () => {} }));
  }

  /** For a request from outside, which goes ahead of a warm-up. */
  async lendPrompt(returned: AbortSignal): Promise<Loan | undefined> {
    this.warmer.cancel();
    return this.models.current?.lend?.(returned);
  }

  answer(cardId: string, answer: Answer): AnswerReceipt {
    return this.approvals.answer(cardId, answer);
  }

  keepCard(cardId: string): void {
    this.approvals.keep(cardId);
  }

  stop(): void {
    this.current.abort();
  }

  handOver(): void {
    this.wait?.handOver.abort();
  }

  interrupt(): void {
    this.wait?.interrupt.abort();
  }

  setMode(mode: Mode): void {
    this.permissions.mode = mode;
    this.announceStatus();
  }

  /** Within `inTurn`. Its model is the caller's to switch to. */
  setProfile(profile: Profile): void {
    if (!this.options.tools && (profile.tools || this.profile?.tools)) this.thread.replaceTools(profile.tools);
    this.profile = profile;
    this.announceStatus();
  }

  clear(): void {
    this.stop();
    void this.inTurn(async () => {
      this.archive?.startNew();
      this.emit({ type: 'forgotten' });
      this.startThread();
    });
  }

  /** Goes on with a saved conversation: the one with that id, or the latest. */
  resume(id?: string): void {
    const saved = this.archive?.resume(id);
    this.startThread();
    if (saved) this.thread.restore(saved);
    this.announceStatus();
  }

  /** Stops the turn and all that waits, and lets go of the conversation's file once the last result is in it. */
  close(): Promise<void> {
    this.isClosed = true;
    this.stop();
    return this.inTurn(async () => this.archive?.close());
  }

  /** `readings` are the parts of the status that others measure. */
  announceStatus(readings: Conversation['readings'] = {}): void {
    Object.assign(this.readings, readings);
    this.consents = undefined;
    this.emit({ type: 'status', status: this.status });
  }

  emit(event: CopilotEvent): void {
    // A request is saved before anything comes of it.
    if (event.type !== 'phase' && event.type !== 'status') this.archive?.catchUp();
    const record = auditRecordOf(event);
    if (record) this.records?.audit(record);
    if (event.type === 'forgotten') this.models.forgetPrompts();
    this.options.emit(event);
    if (event.type === 'tool_result') this.announceStatus();
  }

  /** Shows an event of a background task, which has put it in the audit log itself. */
  relay(event: CopilotEvent): void {
    this.options.emit(event);
  }

  private async runTurn(
    request: string,
    pipedInput: string | undefined,
    firstCall: RequestedCall | undefined,
    pictures: GivenPicture[],
    scope: TurnScope,
  ): Promise<DoneReason> {
    const { dryRun } = this.options;
    try {
      // The window decides how much of the pane's output the request can bring.
      await this.models
        .ready(scope.signal)
        .catch((error) => (dryRun || firstCall ? Promise.reject(error) : failOver(error, scope)));
    } catch (error) {
      if (!firstCall && pipedInput === undefined) keepUnsent(request, this.thread);
      if (!firstCall) throw error;
    }
    const offer = await this.pendingContext.addRequest(request, pipedInput, scope, !dryRun && !firstCall, pictures);
    const turn = new Turn(scope, this.features);
    return dryRun ? turn.dryRun() : turn.run(firstCall, offer);
  }

  /** Outside `inTurn`, only for work that changes nothing. */
  scopeFor(signal: AbortSignal): TurnScope {
    const { shell, settings, vault, openUndo, stateFolder, environment, rehearses, raw = false } = this.options;
    const { thread, approvals, permissions, models, outbound, features } = this;
    const capabilities = Object.assign({}, ...features.map((feature) => feature.capabilities));
    const hintWhenStuck = (): string | undefined => features.map((feature) => feature.hintWhenStuck?.()).find(Boolean);
    const audited = async (): Promise<void> => this.records?.audited;
    const startWait = (): WaitControls => {
      this.wait = { handOver: new AbortController(), interrupt: new AbortController() };
      return this.wait;
    };
    const emit = (event: CopilotEvent): void => this.emit(event);
    const origin = { conversation: this.records?.conversationId, task: shortId() };
    const parts = { origin, thread, approvals, permissions, models, outbound, capabilities, hintWhenStuck, audited };
    return {
      shell,
      settings,
      vault,
      openUndo,
      stateFolder,
      environment,
      raw,
      rehearses,
      ...parts,
      asides: this.asides,
      refreshSettings: () => this.refreshSettings(),
      signal,
      startWait,
      emit,
    };
  }

  private newThread(): Thread {
    const { catalog, startingTools: starting, tools: exactly = this.profile?.tools } = this.options;
    const withheld = (): string[] => this.features.flatMap(({ withheldTools }) => withheldTools?.() ?? []);
    const mcpLimit = (): number =>
      this.models.current?.destination ? Number.POSITIVE_INFINITY : this.options.settings.mcp.max_local_tools;
    return new Thread(new OfferedTools({ catalog, starting, exactly, withheld, mcpLimit }), this.archive, this.vault);
  }

  private startThread(): void {
    this.isSaved = true;
    this.permissions.reads = false;
    this.permissions.commands = [];
    this.outbound.startConversation();
    this.thread = this.newThread();
    this.fitThreadToModel();
  }

  private fitThreadToModel(): void {
    const model = this.models.current;
    if (model) this.thread.offeredTools.capServerTools();
    if (model) this.thread.budget.fitTo(model, this.records?.readingSpeedOf(model.name));
    this.announceStatus({ memory: undefined });
  }
}

import { Failure } from '../core/failure.js';
import type { ChatModel, ModelChoice } from '../core/model.js';
import type { Outbound } from '../outbound/outbound.js';

export interface ModelSources {
  /** With no choice, the main model. Called again until it succeeds, so that a server can be started meanwhile. */
  connect(signal: AbortSignal, choice?: ModelChoice): Promise<ChatModel>;
  /** Who takes over when the main model fails. */
  fallback?: ModelChoice;
  /** Who `above_my_paygrade` asks. Throws a `Failure` with the cure when nobody can be asked. */
  escalation?(): ModelChoice;
}

/** Which model a conversation is talking to. */
export class ActiveModel {
  readonly sources: ModelSources;
  isUsersChoice = false;
  private readonly outbound: Outbound;
  private readonly onChange: () => void;
  private main: ChatModel | undefined;
  /** The fallback, until the turn ends. */
  private standIn: ChatModel | undefined;

  constructor(sources: ModelSources, outbound: Outbound, onChange: () => void) {
    this.sources = sources;
    this.outbound = outbound;
    this.onChange = onChange;
  }

  get current(): ChatModel | undefined {
    return this.standIn ?? this.main;
  }

  /** Whether the model is known to be on this machine. A server here may relay to another. */
  get isLocal(): boolean {
    return this.current !== undefined && !this.current.destination && !this.current.mayRelay;
  }

  get canEscalate(): boolean {
    try {
      return !this.outbound.isOffline && this.sources.escalation?.() !== undefined;
    } catch {
      return false;
    }
  }

  async ready(signal: AbortSignal): Promise<ChatModel> {
    return this.standIn ?? this.mainModel(signal);
  }

  /** Never a stand-in, which the user has agreed to for one conversation. */
  async mainModel(signal: AbortSignal): Promise<ChatModel> {
    if (this.main) return this.main;
    const connected = this.outbound.guard(await this.sources.connect(signal));
    this.main ??= connected;
    this.onChange();
    return this.main;
  }

  forgetPrompts(): void {
    for (const model of [this.main, this.standIn]) model?.forgetPrompt?.();
  }

  /** Connects without sending it anything of the conversation. */
  async reach(choice: ModelChoice, signal: AbortSignal): Promise<ChatModel> {
    return this.outbound.guard(await this.sources.connect(signal, choice));
  }

  choose(model: ChatModel, isUsersChoice = true): void {
    this.main = model;
    this.isUsersChoice = isUsersChoice;
    this.onChange();
  }

  /** Who may take over after this error, if anyone. A model that the user has switched to is never replaced. */
  fallbackFor(error: unknown): ModelChoice | undefined {
    const isModelsFault =
      error instanceof Failure &&
      !['usage', 'context_overflow', 'call_unreadable', 'needs_approval'].includes(error.kind);
    return isModelsFault && !this.standIn && !this.isUsersChoice ? this.sources.fallback : undefined;
  }

  setStandIn(model: ChatModel | undefined): void {
    if (model === this.standIn) return;
    this.standIn = model;
    this.onChange();
  }
}

import type { Choice } from '../core/approval.js';
import { Failure } from '../core/failure.js';
import { fitToLeave, type Message } from '../core/messages.js';
import type { ChatModel, ChatRequest } from '../core/model.js';
import { PLACEHOLDER } from '../privacy/secrets/placeholder.js';
import type { SecretVault } from '../privacy/secrets/vault.js';
import type { Archive } from '../store/archive.js';

export const OFFLINE_REASON = 'the `offline` setting is on, so nothing leaves this machine';

/** The one way off this machine: it knows what the user has consented to, withholds secrets and keeps the record. */
export class Outbound {
  isOffline: boolean;
  private readonly vault: SecretVault;
  private readonly archive: Archive | undefined;
  /** A background task is handed a model that is guarded already. */
  private readonly guarded = new WeakSet<ChatModel>();
  private readonly forConversation = new Set<string>();

  constructor(vault: SecretVault, archive: Archive | undefined, isOffline: boolean) {
    this.vault = vault;
    this.archive = archive;
    this.isOffline = isOffline;
  }

  /** The destinations that need no card. */
  get consents(): string[] {
    return this.isOffline ? [] : [...new Set([...this.forConversation, ...(this.archive?.consents() ?? [])])];
  }

  hasConsent(destination: string): boolean {
    return this.consents.includes(destination);
  }

  noteAnswer(destination: string, choice: Choice): void {
    if (choice === 'allow_conversation' || choice === 'allow_always') this.forConversation.add(destination);
    if (choice === 'allow_always') this.archive?.setConsent(destination, true);
  }

  withdraw(destination: string): void {
    this.forConversation.delete(destination);
    this.archive?.setConsent(destination, false);
  }

  startConversation(): void {
    this.forConversation.clear();
  }

  /** The text as it would leave, and what a card says of it. */
  prepare(raw: string): { text: string; notes: string[] } {
    const { text } = this.vault.redact(raw);
    const withheld = new Set(text.match(PLACEHOLDER)).size;
    return { text, notes: [`${withheld} ${withheld === 1 ? 'secret' : 'secrets'} withheld`] };
  }

  record({ destination, text }: { destination: string; text: string }): void {
    this.archive?.audit({ type: 'sent', destination, text });
  }

  /** A model on another machine gets placeholders for secrets, and what each request adds is recorded. */
  guard(model: ChatModel): ChatModel {
    const { provider, name, contextWindow, destination, mayRelay } = model;
    if ((!destination && !mayRelay) || this.guarded.has(model)) return model;
    if (!destination) {
      const chat: ChatModel['chat'] = (request, signal) => model.chat(this.redactRequest(request), signal);
      return { provider, name, contextWindow, mayRelay, chat };
    }
    const refuseIfOffline = (): void => {
      if (this.isOffline)
        throw new Failure('failed', `${name} is at ${destination}, but ${OFFLINE_REASON}. Choose a local model.`);
    };
    refuseIfOffline();
    const recorded = new WeakSet<Message>();
    const chat: ChatModel['chat'] = (request, signal) => {
      refuseIfOffline();
      const redacted = this.redactRequest(request);
      const isNew = request.messages.map((message) => !recorded.has(message));
      const messages = redacted.messages.filter((_, index) => isNew[index]);
      this.archive?.audit({ type: 'sent', destination, messages });
      for (const message of request.messages) recorded.add(message);
      return model.chat(redacted, signal);
    };
    const guarded = { provider, name, contextWindow, destination, chat };
    this.guarded.add(guarded);
    return guarded;
  }

  private redactRequest(request: ChatRequest): ChatRequest {
    const redactStrings = (_: string, field: unknown): unknown =>
      typeof field === 'string' ? this.vault.redact(field).text : field;
    // No card shows a model's thinking, so it stays here.
    const messages = request.messages.map((message) => ({ ...fitToLeave(message), thinking: undefined }));
    // Twice, because a value that a late message shows to be a secret may stand bare in an early one.
    return JSON.parse(JSON.stringify({ ...request, messages }, redactStrings), redactStrings);
  }
}

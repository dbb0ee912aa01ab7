import type { Choice } from '../core/approval.js';
import { Failure } from '../core/failure.js';
import { bytesOf, fitToLeave, type Image, type Message } from '../core/messages.js';
import type { ChatModel, ChatRequest } from '../core/model.js';
import { PLACEHOLDER } from '../privacy/secrets/placeholder.js';
import type { SecretVault } from '../privacy/secrets/vault.js';
import type { Archive } from '../store/archive.js';

export const OFFLINE_REASON = 'the `offline` setting is on, so nothing leaves this machine';

const PICTURES_TO = 'pictures to ';

/** Where a picture for this model would go. Undefined when it surely stays on this machine. */
export function pictureDestination({ provider, destination, mayRelay }: ChatModel): string | undefined {
  return destination ?? (mayRelay ? `${provider}, which may pass it on` : undefined);
}

/** The one way off this machine: it knows what the user has consented to, withholds secrets and keeps the record. */
export class Outbound {
  isOffline: boolean;
  private readonly vault: SecretVault;
  private readonly archive: Archive | undefined;
  /** A background task is handed a model that is guarded already. */
  private readonly guarded = new WeakSet<ChatModel>();
  private readonly forConversation = new Set<string>();
  /** By destination: the ids of the pictures that may go there. Never saved, and never implied by consent to text. */
  private readonly pictures = new Map<string, 'all' | string[]>();

  constructor(vault: SecretVault, archive: Archive | undefined, isOffline: boolean) {
    this.vault = vault;
    this.archive = archive;
    this.isOffline = isOffline;
  }

  /** The destinations that need no card. */
  get consents(): string[] {
    const pictures = [...this.pictures].flatMap(([destination, ids]) =>
      ids === 'all' ? PICTURES_TO + destination : [],
    );
    return this.isOffline
      ? []
      : [...new Set([...this.forConversation, ...(this.archive?.consents() ?? []), ...pictures])];
  }

  hasConsent(destination: string): boolean {
    return this.consents.includes(destination);
  }

  noteAnswer(destination: string, choice: Choice): void {
    if (choice === 'allow_conversation' || choice === 'allow_always') this.forConversation.add(destination);
    if (choice === 'allow_always') this.archive?.setConsent(destination, true);
  }

  allowsPicture(destination: string, id: string): boolean {
    const allowed = this.pictures.get(destination) ?? [];
    return allowed === 'all' || allowed.includes(id);
  }

  allowPictures(destination: string, ids: 'all' | string[]): void {
    const before = this.pictures.get(destination) ?? [];
    this.pictures.set(destination, ids === 'all' || before === 'all' ? 'all' : [...before, ...ids]);
  }

  withdraw(destination: string): void {
    this.pictures.delete(destination.replace(PICTURES_TO, ''));
    this.forConversation.delete(destination);
    this.archive?.setConsent(destination, false);
  }

  startConversation(): void {
    this.forConversation.clear();
    this.pictures.clear();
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
    const { provider, name, contextWindow, destination, mayRelay, canSee } = model;
    if ((!destination && !mayRelay) || this.guarded.has(model)) return model;
    if (!destination) {
      const chat: ChatModel['chat'] = (request, signal) =>
        model.chat(this.withImages(this.redactRequest(request), request, model), signal);
      return { provider, name, contextWindow, mayRelay, canSee, chat };
    }
    const refuseIfOffline = (): void => {
      if (this.isOffline)
        throw new Failure('failed', `${name} is at ${destination}, but ${OFFLINE_REASON}. Choose a local model.`);
    };
    refuseIfOffline();
    const recorded = new WeakSet<Message | Image>();
    const chat: ChatModel['chat'] = (request, signal) => {
      refuseIfOffline();
      const redacted = this.redactRequest(request);
      const isNew = request.messages.map((message) => !recorded.has(message));
      const messages = redacted.messages.filter((_, index) => isNew[index]);
      const whole = this.withImages(redacted, request, model);
      const images = whole.messages.flatMap(imagesOf).filter((image) => !recorded.has(image));
      const pictures = images.map((image) => ({ ...image, data: undefined, bytes: bytesOf(image) }));
      this.archive?.audit({ type: 'sent', destination, messages, ...(pictures.length > 0 && { pictures }) });
      for (const sent of [...request.messages, ...images]) recorded.add(sent);
      return model.chat(whole, signal);
    };
    const guarded = { provider, name, contextWindow, destination, canSee, chat };
    this.guarded.add(guarded);
    return guarded;
  }

  /** Whoever built the request, only the pictures that the user has allowed for this destination are put back. */
  private withImages(redacted: ChatRequest, { messages: own }: ChatRequest, model: ChatModel): ChatRequest {
    const destination = pictureDestination(model) ?? '';
    const messages = redacted.messages.map((message, index) => {
      const images = imagesOf(own[index]).filter(({ id }) => this.allowsPicture(destination, id));
      return images.length > 0 ? { ...message, images } : message;
    });
    return { ...redacted, messages };
  }

  private redactRequest(request: ChatRequest): ChatRequest {
    const redactStrings = (_: string, field: unknown): unknown =>
      typeof field === 'string' ? this.vault.redact(field).text : field;
    // No card shows a model's thinking, so it stays here.
    const messages = request.messages.map((message) => ({
      ...fitToLeave(message),
      thinking: undefined,
      images: undefined,
    }));
    // Twice, because a value that a late message shows to be a secret may stand bare in an early one.
    return JSON.parse(JSON.stringify({ ...request, messages }, redactStrings), redactStrings);
  }
}

const imagesOf = (message: Message | undefined): Image[] => (message?.role === 'user' && message.images) || [];

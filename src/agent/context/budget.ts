import type { Image } from '../../core/messages.js';
import type { ChatModel, ChatRequest, Usage } from '../../core/model.js';

/** Terminal output is dense: paths, hashes and numbers. Prose takes about twice as many bytes a token. */
const STARTING_BYTES_PER_TOKEN = 2;
const FIXED_PROMPT_BYTES_PER_TOKEN = 3.5;
/** A count that implies more is not of the whole prompt: some servers leave out what they had cached. */
const MOST_BYTES_PER_TOKEN = 8;
const MESSAGE_FRAME_BYTES = 16;
const READING_SECONDS = 5;
/** Assumed until it has been measured: a small model on a laptop. */
const STARTING_TOKENS_PER_SECOND = 400;
/** A cloud model does not report its reading time. */
const CLOUD_TOKENS_PER_SECOND = 2000;
const MAX_ASKED_BYTES = 64_000;
/** However slow the model, it must see the end of an error. */
const MIN_TERMINAL_BYTES = 800;
/** With the line that says where the rest is, about 700. */
const MIN_FAILURE_BYTES = 660;
const PATIENT_SECONDS = 30;
const MIN_PATIENT_BYTES = 2000;
/** Fewer new tokens than this say more about overheads than about the model. */
const MIN_SAMPLE_TOKENS = 64;

/** How full the model's window is, and how much more text it should be given. */
export class Budget {
  window = 4096;
  /** Tokens a second, once measured. */
  readingSpeed: number | undefined;
  writingSpeed: number | undefined;
  /** A warm-up was cut short, so the next reading time covers an unknown part of the prompt. */
  isPartlyRead = false;
  private bytesPerToken = STARTING_BYTES_PER_TOKEN;
  /** The last request that the server counted. */
  private counted: { bytes: number; tokens: number; replyTokens: number } | undefined;

  fitTo({ contextWindow, destination }: ChatModel, savedSpeed: number | undefined): void {
    this.window = contextWindow;
    this.readingSpeed = savedSpeed ?? (destination ? CLOUD_TOKENS_PER_SECOND : undefined);
    this.writingSpeed = undefined;
    this.forgetCount();
  }

  tokensIn(request: ChatRequest): number {
    const bytes = sizeOf(request);
    if (this.counted && bytes >= this.counted.bytes)
      return this.counted.tokens + this.tokensFor(bytes - this.counted.bytes);
    const fixedBytes = sizeOf({ ...request, messages: [] });
    return Math.ceil(fixedBytes / FIXED_PROMPT_BYTES_PER_TOKEN) + this.tokensFor(bytes - fixedBytes);
  }

  /** Whether the request leaves room for a reply. */
  fits(request: ChatRequest): boolean {
    return this.tokensIn(request) <= this.promptLimit;
  }

  /** The bytes of messages that fit beside the request's system prompt and tools. */
  roomForMessages(request: ChatRequest): number {
    return Math.floor((this.promptLimit - this.tokensIn({ ...request, messages: [] })) * this.bytesPerToken);
  }

  /** The cap on text that the model did not ask for: what it reads in about five seconds. */
  get terminalBytes(): number {
    const inTime = (this.readingSpeed ?? STARTING_TOKENS_PER_SECOND) * READING_SECONDS * this.bytesPerToken;
    return Math.min(Math.max(MIN_TERMINAL_BYTES, Math.floor(inTime)), this.askedBytes);
  }

  /** The cap on a failure's output. It loses little by being condensed, so only a model known to be quick gets more. */
  get failureBytes(): number {
    return this.bytesReadIn(READING_SECONDS, MIN_FAILURE_BYTES);
  }

  /** The cap on output or a log that the user asks about. */
  get patientBytes(): number {
    return this.bytesReadIn(PATIENT_SECONDS, MIN_PATIENT_BYTES);
  }

  /** The cap on text that the model or the user asked for: a third of the window. */
  get askedBytes(): number {
    return Math.min(MAX_ASKED_BYTES, Math.floor((this.window / 3) * this.bytesPerToken));
  }

  /** What the tools may take after a compaction: a third of the window. */
  get toolBytes(): number {
    return Math.floor((this.window / 3) * FIXED_PROMPT_BYTES_PER_TOKEN);
  }

  learn(request: ChatRequest, { promptTokens, replyTokens, readingMs, writingMs }: Usage): void {
    const { isPartlyRead } = this;
    this.isPartlyRead = false;
    if (writingMs && replyTokens > 1) this.writingSpeed = replyTokens / (writingMs / 1000);
    const bytes = sizeOf(request);
    // Of the messages alone, since a small model is not sent the tools.
    if (promptTokens < (bytes - sizeOf({ ...request, messages: [] })) / MOST_BYTES_PER_TOKEN) return;
    const before = this.counted;
    this.counted = { bytes, tokens: promptTokens, replyTokens };
    // The server counts cached tokens too, so only the growth since the last request was surely read.
    const grown = promptTokens - (before?.tokens ?? 0);
    if (before && grown >= MIN_SAMPLE_TOKENS && bytes > before.bytes) {
      const seen = Math.min(4, Math.max(1, (bytes - before.bytes) / grown));
      this.bytesPerToken = (this.bytesPerToken + seen) / 2;
    }
    const read = grown - (before?.replyTokens ?? 0);
    if (!readingMs || isPartlyRead || read < MIN_SAMPLE_TOKENS) return;
    const speed = read / (readingMs / 1000);
    // A first request may have been cached by an earlier run, so it can only show that the model is slower.
    if (before) this.readingSpeed = ((this.readingSpeed ?? speed) + speed) / 2;
    else if (speed < (this.readingSpeed ?? STARTING_TOKENS_PER_SECOND)) this.readingSpeed = speed;
  }

  /** The history was rewritten, so the last count no longer applies. */
  forgetCount(): void {
    this.counted = undefined;
  }

  /** The server found the request too long, so the text is denser than was thought. */
  noteOverflow(): void {
    this.bytesPerToken = Math.max(0.5, this.bytesPerToken / 2);
    this.forgetCount();
  }

  private get promptLimit(): number {
    return this.window - Math.min(2048, Math.floor(this.window / 5));
  }

  private bytesReadIn(seconds: number, least: number): number {
    const inTime = Math.floor((this.readingSpeed ?? 0) * seconds * this.bytesPerToken);
    return Math.min(Math.max(least, inTime), this.askedBytes);
  }

  private tokensFor(bytes: number): number {
    return Math.ceil(bytes / this.bytesPerToken);
  }
}

export function sizeOfMessage(message: ChatRequest['messages'][number]): number {
  const extra = message.role === 'assistant' && message.calls.length > 0 ? JSON.stringify(message.calls) : '';
  const images = (message.role === 'user' && message.images) || [];
  const imageBytes = images.reduce((sum, image) => sum + tokensOfImage(image) * STARTING_BYTES_PER_TOKEN, 0);
  return Buffer.byteLength(message.content + extra) + imageBytes + MESSAGE_FRAME_BYTES;
}

/** Models differ: Gemma takes 256 for any picture, and Claude one for 750 pixels, up to a cap. */
export function tokensOfImage({ width, height }: Image): number {
  return Math.min(1600, Math.max(256, Math.ceil((width * height) / 750)));
}

const sizes = new WeakMap<ChatRequest, number>();

function sizeOf(request: ChatRequest): number {
  const { system, tools, messages } = request;
  const size =
    sizes.get(request) ??
    messages.reduce((sum, message) => sum + sizeOfMessage(message), Buffer.byteLength(system + JSON.stringify(tools)));
  sizes.set(request, size);
  return size;
}

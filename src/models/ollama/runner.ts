import type { Readable } from 'node:stream';
import type { ModelEvent, Usage } from '../../core/model.js';
import type { RunnerRecord } from '../../store/runners.js';
import { readOllamaReply } from '../../stream/ollama-stream.js';
import { fullName, type ListedModel, listModels, type ModelFacts } from './catalog.js';
import { type LoadRequest, watchPhases } from './phases.js';
import { type Prompt, withReply } from './prompt.js';
import { PromptCache } from './prompt-cache.js';
import type { OllamaServer } from './server.js';

/** A piece costs some ten tokens more, and is the longest that a cancelled request can hold up the next. */
const PIECE_MS = { warmUp: 4000, chat: 8000 };
/** A wait from this length on is announced, and a chat's prompt from twice that is sent in pieces. */
const LONG_MS = 8000;
/** For telling that the server is late, while its speed is not known. */
const SLOWEST_MS_EACH = 40;

export interface RunnerChoices {
  window: number;
  /** How long Ollama keeps the model loaded, in place of its own default. */
  keepAliveMinutes?: number;
  /** The user's choice, which is never changed. */
  threads?: number;
  /** It runs on this machine's processors, and Ollama chooses how many threads it has. */
  sharesCores?: boolean;
  /** A guess at the time that it takes to read a character. */
  msEach?: number;
  record?: RunnerRecord;
}

/** What a chat's body holds beside its prompt. */
export type Asking = { options: object } & Record<string, unknown>;

/** The model as Ollama has it loaded: its threads and its cache. Every request goes through here. */
export class Runner {
  readonly cache: PromptCache;
  readonly #server: OllamaServer;
  readonly #facts: ModelFacts;
  readonly #choices: RunnerChoices;
  #threads: number | undefined;

  constructor(server: OllamaServer, facts: ModelFacts, choices: RunnerChoices) {
    this.cache = new PromptCache(choices.msEach);
    this.#server = server;
    this.#facts = facts;
    this.#choices = choices;
    this.#threads = choices.threads ?? (choices.sharesCores ? choices.record?.load().threads : undefined);
  }

  /** Sends a chat, and tells of the wait. `complete` adds the time of the earlier pieces to the reply's own usage. */
  async *open(
    prompt: Prompt,
    asking: Asking,
    signal: AbortSignal,
  ): AsyncGenerator<ModelEvent, { body: Readable; complete(usage: Usage | undefined): Usage | undefined }> {
    const { record } = this.#choices;
    if (record && this.#timeFor(prompt) > LONG_MS) await this.cache.recall(prompt, record);
    if (await this.#fitThreads(signal)) yield { type: 'phase', phase: 'loading' };
    const isLong = this.#timeFor(prompt) > 2 * LONG_MS;
    let earlierMs = 0;
    while (isLong) {
      const piece = this.cache.nextPiece(prompt, PIECE_MS.chat);
      if (!piece) break;
      earlierMs += (yield* this.#read(piece, prompt, asking, signal))?.readingMs ?? 0;
      // Another request has taken the cache. Piece by piece, the two would evict each other for ever.
      if (this.cache.held !== piece) break;
      await this.#fitThreads(signal);
    }
    const { body, learn } = yield* this.#send(prompt, prompt, asking, signal);
    const complete = (usage: Usage | undefined): Usage | undefined => {
      learn(usage);
      return withEarlier(usage, earlierMs);
    };
    return { body, complete };
  }

  /** With `budgetMs` nobody has asked for it, so it ends there, or as soon as other programs want the cores. */
  async warm(prompt: Prompt, asking: Asking, signal: AbortSignal, budgetMs?: number): Promise<Usage | undefined> {
    const { record, sharesCores } = this.#choices;
    await this.checkCache(signal);
    if (record) await this.cache.recall(prompt, record);
    let spentMs = 0;
    while (spentMs < (budgetMs ?? Number.POSITIVE_INFINITY)) {
      if (budgetMs && sharesCores && (await (await import('./threads.js')).areCoresBusy(signal))) break;
      await this.#fitThreads(signal);
      const piece = this.cache.nextPiece(prompt, PIECE_MS.warmUp);
      const usage = await resultOf(this.#read(piece ?? prompt, undefined, asking, signal));
      if (!piece) return withEarlier(usage, spentMs);
      if (this.cache.held !== piece) break;
      spentMs += usage?.readingMs ?? PIECE_MS.warmUp;
    }
    return undefined;
  }

  /** Finds out whether the model has been unloaded, or has served another program, since it was last used here. */
  async checkCache(signal: AbortSignal): Promise<void> {
    if (!this.cache.held) return;
    const { keepAliveMinutes } = this.#choices;
    this.cache.checkAgainst(await this.listing(signal), keepAliveMinutes && keepAliveMinutes * 60_000);
  }

  async listing(signal: AbortSignal): Promise<ListedModel | undefined> {
    const loaded = await listModels(this.#server, 'loaded', signal);
    return loaded.find(({ name }) => fullName(name) === fullName(this.#facts.name));
  }

  /** A chat has ended, in whatever way. Its reply is in the cache too. */
  async noteReply(prompt: Prompt, content: string): Promise<void> {
    const { record } = this.#choices;
    this.cache.noteUse();
    if (this.cache.held !== prompt) return;
    const saving = record && this.cache.saveTo(record);
    this.cache.hold(withReply(prompt, content));
    await saving;
  }

  #timeFor(prompt: Prompt, msEach = this.cache.msEach ?? 0): number {
    return this.#facts.cloudHost ? 0 : this.cache.unreadLength(prompt) * msEach;
  }

  /** Tells whether their number has changed, which makes Ollama load the model again. */
  async #fitThreads(signal: AbortSignal): Promise<boolean> {
    const { sharesCores, record } = this.#choices;
    if (!sharesCores || !record) return false;
    const before = this.#threads;
    this.#threads = await (await import('./threads.js')).chooseThreads(record, this.cache.worthMs, signal);
    if (this.#threads !== before) this.cache.hold(undefined);
    return this.#threads !== before;
  }

  /** Has a prompt read, with no reply. */
  async *#read(
    piece: Prompt,
    whole: Prompt | undefined,
    asking: Asking,
    signal: AbortSignal,
  ): AsyncGenerator<ModelEvent, Usage | undefined> {
    try {
      const options = { ...asking.options, num_predict: 1 };
      const { body, learn } = yield* this.#send(piece, whole, { ...asking, options }, signal);
      for await (const event of readOllamaReply(body, [], { recover: false })) {
        if (event.type !== 'end') continue;
        learn(event.usage);
        return event.usage;
      }
      return undefined;
    } finally {
      this.cache.noteUse();
    }
  }

  /** `whole` is the prompt that someone waits for, of which `sent` is a start. */
  async *#send(
    sent: Prompt,
    whole: Prompt | undefined,
    asking: Asking,
    signal: AbortSignal,
  ): AsyncGenerator<ModelEvent, { body: Readable; learn(usage: Usage | undefined): void }> {
    signal.throwIfAborted();
    const { window, keepAliveMinutes } = this.#choices;
    const leftMs = whole ? this.#timeFor(whole) : 0;
    const dueMs = this.#timeFor(sent, this.cache.msEach ?? SLOWEST_MS_EACH);
    const learn = this.cache.noteSent(sent, sent !== whole && whole !== undefined);
    // Without `shift: false`, a reply that reaches the end of the window pushes the prompt out of it.
    const load: LoadRequest = {
      model: this.#facts.name,
      shift: false,
      options: { num_ctx: window, num_thread: this.#threads },
    };
    const keepAlive = keepAliveMinutes && `${keepAliveMinutes}m`;
    const body = {
      ...load,
      ...sent,
      ...asking,
      keep_alive: keepAlive,
      options: { ...load.options, ...asking.options },
    };
    const opening = this.#server.open('/api/chat', body, signal);
    const waiting = new AbortController();
    opening.finally(() => waiting.abort()).catch(() => signal.aborted || this.cache.hold(undefined));
    if (whole && this.#facts.cloudHost) yield { type: 'phase', phase: 'reading' };
    else if (whole) {
      for await (const phase of watchPhases(this.#server, load, dueMs, waiting.signal)) {
        yield { type: 'phase', phase, ...(phase === 'reading' && leftMs > LONG_MS && { leftMs: Math.round(leftMs) }) };
      }
    }
    return { body: await opening, learn };
  }
}

function withEarlier(usage: Usage | undefined, earlierMs: number): Usage | undefined {
  return usage && earlierMs > 0 ? { ...usage, readingMs: (usage.readingMs ?? 0) + earlierMs } : usage;
}

async function resultOf<T>(steps: AsyncGenerator<unknown, T>): Promise<T> {
  for (;;) {
    const { done, value } = await steps.next();
    if (done) return value;
  }
}

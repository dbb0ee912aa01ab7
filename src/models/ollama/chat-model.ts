import { codeOf, Failure } from '../../core/failure.js';
import type { CallProblem, ChatModel, ChatRequest, Loan, ModelEvent, Usage } from '../../core/model.js';
import type { LostCalls } from '../../store/lost-calls.js';
import { withBlockAsCall } from '../../stream/block-call.js';
import { EchoWatch } from '../../stream/echo.js';
import { type Arrived, readOllamaReply } from '../../stream/ollama-stream.js';
import { withRetries } from '../retries.js';
import { withPictureRefusal } from '../sight.js';
import { fullName, type ModelFacts } from './catalog.js';
import { familyOf } from './families.js';
import { connectionLost } from './faults.js';
import { hasLostCall, withRecoveredCalls } from './lost-call.js';
import { appendedTo, type Prompt, withReply } from './prompt.js';
import { inProtocol, isSmall, type Protocol, protocolFor, protocolOf } from './protocol.js';
import { type Asking, Runner, type RunnerChoices } from './runner.js';
import type { OllamaServer } from './server.js';
import { toWire } from './wire.js';

/** In tokens. A small model that starts to repeat itself never stops. */
const MAX_REPLY = { plain: 4096, thinking: 16_384 };

const LOST_CALL: CallProblem = {
  kind: 'unreadable',
  message: 'Your tool call could not be read. Call one of the listed tools, with valid JSON arguments.',
};

/** A cache that is read again sooner than this is not worth a place in another request. */
const MIN_LENT_MS = 2000;

export interface ChatChoices extends RunnerChoices {
  /** False makes each chat one request. */
  retries?: boolean;
  think: boolean;
  recover: boolean;
  /** The user's choice, which is never changed. */
  protocol?: Protocol;
  lostCalls?: LostCalls;
  /** The server has room for one prompt only, so each request evicts the last. */
  hasOneSlot?: boolean;
  loan?: Loan;
  sampling?: { temperature?: number; seed?: number; maxTokens?: number };
}

export class OllamaModel implements ChatModel {
  readonly provider = 'ollama';
  readonly name: string;
  readonly contextWindow: number;
  readonly destination?: string;
  readonly isSmall: boolean;
  readonly canSee: boolean;
  readonly #runner: Runner;
  readonly #key: string;
  readonly #borrowed: Prompt | undefined;
  readonly #facts: ModelFacts;
  readonly #choices: ChatChoices;
  #protocol: Protocol;
  /** In a row. */
  #parserErrors = 0;
  /** Under way. */
  #chats = 0;

  constructor(server: OllamaServer, facts: ModelFacts, choices: ChatChoices) {
    this.name = facts.name;
    this.contextWindow = choices.window;
    this.destination = facts.cloudHost ?? (server.address.isLocal ? undefined : new URL(server.address.url).host);
    this.isSmall = isSmall(facts);
    this.canSee = facts.canSee === true;
    this.#key = runnerKey(server, facts);
    const loan = choices.loan?.runner === this.#key ? choices.loan : undefined;
    this.#runner = new Runner(server, facts, { ...choices, msEach: loan?.msEach ?? choices.msEach });
    this.#borrowed = loan?.prompt as Prompt | undefined;
    if (this.#borrowed) this.#runner.cache.hold(this.#borrowed);
    this.#facts = facts;
    this.#choices = choices;
    this.#protocol = choices.protocol ?? (choices.lostCalls?.hasHappened ? 'blocks' : protocolFor(facts));
  }

  async *chat(request: ChatRequest, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const { recover, retries, protocol: setting } = this.#choices;
    const protocol = this.#protocolOf(request);
    const arrived: Arrived = { text: '', thinking: '', pieces: 0, tokens: '' };
    const attempt = (): AsyncIterable<ModelEvent> => this.#attempt(request, protocol, arrived, signal);
    for await (const event of retries === false ? attempt() : withRetries(attempt, signal)) {
      if (event.type !== 'end' || !recover || protocol !== 'native' || request.tools.length === 0) {
        yield event;
        continue;
      }
      const end = withRecoveredCalls(event, arrived, request.tools);
      if (!hasLostCall(end, arrived, this.#facts.hasToolTemplate === true)) return yield end;
      await this.#leaveParser();
      if (setting || retries === false) return yield { ...end, problems: [LOST_CALL] };
      yield { type: 'notice', message: `Ollama lost a call of ${this.name}. Asking again, without its tool parser.` };
      if (arrived.text.trim() && !arrived.text.endsWith('\n')) yield { type: 'text', text: '\n' };
      yield* this.chat(request, signal);
    }
  }

  async #leaveParser(): Promise<void> {
    if (this.#choices.protocol || !this.#choices.recover) return;
    this.#protocol = 'blocks';
    await this.#choices.lostCalls?.remember();
  }

  async *#attempt(
    request: ChatRequest,
    protocol: Protocol,
    arrived: Arrived,
    signal: AbortSignal,
  ): AsyncGenerator<ModelEvent> {
    signal.throwIfAborted();
    const connection = new AbortController();
    const hangUp = (): void => connection.abort();
    signal.addEventListener('abort', hangUp);
    const prompt = this.#prompt(request);
    this.#chats++;
    try {
      const { body, complete } = yield* this.#runner.open(prompt, this.#asking(request, prompt), connection.signal);
      const { recover } = this.#choices;
      const { tools, blockTerms = { wish: 'job', succeeded: [] } } = request;
      const { system } = inProtocol(request, protocol, this.#facts);
      const echoes = recover && tools.length > 0 ? new EchoWatch({ system, tools }) : undefined;
      // What a thinking model writes after a call may yet show that it only mused.
      const endsAfterCall = protocol !== 'native' && !this.#choices.think;
      // The `ollama` package's reader drops a line that is broken, and reports the reply as whole without its text.
      const events = readOllamaReply(body, request.unlisted ?? tools, { recover, echoes, arrived, endsAfterCall });
      for await (const event of protocol === 'blocks'
        ? withBlockAsCall(events, blockTerms, request.messages)
        : events) {
        signal.throwIfAborted();
        if (event.type !== 'end') {
          yield event;
          continue;
        }
        this.#parserErrors = 0;
        const usage = complete(event.usage);
        yield usage ? { ...event, usage } : event;
      }
    } catch (error) {
      signal.throwIfAborted();
      // A parser that reports its failure lets the model correct itself, but only once.
      const isParsers = error instanceof Failure && error.kind === 'call_unreadable';
      if (isParsers && ++this.#parserErrors > 1) await this.#leaveParser();
      throw codeOf(error) ? connectionLost(error) : withPictureRefusal(error, request, this.name);
    } finally {
      signal.removeEventListener('abort', hangUp);
      // Ollama goes on writing for as long as the connection is open.
      hangUp();
      this.#chats--;
      await this.#runner.noteReply(prompt, arrived.text);
    }
  }

  async warm(request: ChatRequest, signal: AbortSignal, budgetMs?: number): Promise<Usage | undefined> {
    // A task is being answered, and would have to read its prompt again.
    if (this.#chats > 0) return undefined;
    const prompt = this.#prompt(request);
    // They were put in for the model before this one.
    if (!this.canSee && prompt.messages.some(({ images }) => images)) return undefined;
    return this.#runner.warm(prompt, this.#asking(request, prompt), signal, budgetMs);
  }

  async lend(returned: AbortSignal): Promise<Loan | undefined> {
    const { cache } = this.#runner;
    if (!this.#choices.hasOneSlot || this.destination) return undefined;
    if (this.#chats === 0) await this.#runner.checkCache(returned);

    if (!cache.held || cache.worthMs < MIN_LENT_MS || cache.held.messages.some(({ images }) => images))
      return undefined;
    const lentAt = Date.now();
    returned.addEventListener('abort', () => cache.noteUse(lentAt));
    // Left open, the request that is being answered would be answered again.
    const prompt = this.#chats > 0 ? withReply(cache.held, '') : cache.held;
    return { runner: this.#key, prompt, msEach: cache.msEach };
  }

  forgetPrompt(): void {
    this.#runner.cache.hold(undefined);
  }

  async measureMemory(signal: AbortSignal): Promise<{ bytes: number; gpuShare: number } | undefined> {
    const { size, size_vram = 0 } = (await this.#runner.listing(signal)) ?? {};
    return size ? { bytes: size, gpuShare: size_vram / size } : undefined;
  }

  #protocolOf(request: ChatRequest): Protocol {
    return this.#choices.recover ? protocolOf(request, this.#protocol) : 'native';
  }

  #prompt(request: ChatRequest): Prompt {
    const own = toWire(inProtocol(request, this.#protocolOf(request), this.#facts));
    if (!this.#borrowed) return own;
    const appended = appendedTo(this.#borrowed, own);
    // At two characters a token, with a quarter left for the reply.
    return JSON.stringify(appended).length < 1.5 * this.contextWindow ? appended : own;
  }

  #asking(request: ChatRequest, { tools }: Prompt): Asking {
    const { think, recover } = this.#choices;
    // A model that thinks needs its own heat and room.
    const sampling = { ...this.#choices.sampling, ...(!think && request.sampling) };
    const family = familyOf(this.#facts.family, this.name);
    const familySampling = (think && family.thinkingSampling) || family.sampling;
    return {
      stream: true,
      // They spell out a call that the parser swallows.
      logprobs: (recover && tools && this.#facts.hasToolTemplate && !this.#facts.cloudHost) || undefined,

      // Otherwise Ollama drops the oldest messages, the user's goal first, and does not say so.
      truncate: false,
      think: this.#facts.canThink ? (family.thinkLevels?.[think ? 'on' : 'off'] ?? think) : undefined,
      options: {
        ...familySampling,
        temperature: sampling.temperature ?? familySampling.temperature,
        seed: sampling.seed,
        num_predict:
          sampling.maxTokens ??
          Math.min(MAX_REPLY[think ? 'thinking' : 'plain'], Math.ceil(this.contextWindow / (think ? 2 : 4))),
      },
    };
  }
}

export function runnerKey({ address }: OllamaServer, { name }: ModelFacts): string {
  return `${address.url} ${fullName(name)}`;
}

import { codeOf, Failure } from '../../core/failure.js';
import type { CallProblem, ChatModel, ChatRequest, ModelEvent, Usage } from '../../core/model.js';
import type { LostCalls } from '../../store/lost-calls.js';
import { withBlockAsCall } from '../../stream/block-call.js';
import { EchoWatch } from '../../stream/echo.js';
import { type Arrived, readOllamaReply } from '../../stream/ollama-stream.js';
import { withRetries } from '../retries.js';
import { fullName, listModels, type ModelFacts } from './catalog.js';
import { familyOf } from './families.js';
import { connectionLost } from './faults.js';
import { hasLostCall, withRecoveredCalls } from './lost-call.js';
import { type LoadRequest, watchPhases } from './phases.js';
import { inProtocol, isSmall, type Protocol, protocolFor, protocolOf } from './protocol.js';
import type { OllamaServer } from './server.js';
import { toWire } from './wire.js';

/** In tokens. A small model that starts to repeat itself never stops. */
const MAX_REPLY = { plain: 4096, thinking: 16_384 };

const LOST_CALL: CallProblem = {
  kind: 'unreadable',
  message: 'Your tool call could not be read. Call one of the listed tools, with valid JSON arguments.',
};

export interface ChatChoices {
  /** False makes each chat one request. */
  retries?: boolean;
  window: number;
  think: boolean;
  recover: boolean;
  /** The user's choice, which is never changed. */
  protocol?: Protocol;
  lostCalls?: LostCalls;
  /** How long Ollama keeps the model loaded, in place of its own default. */
  keepAlive?: string;
  sampling?: { temperature?: number; seed?: number; maxTokens?: number };
}

export class OllamaModel implements ChatModel {
  readonly provider = 'ollama';
  readonly name: string;
  readonly contextWindow: number;
  readonly destination?: string;
  readonly isSmall: boolean;
  readonly #server: OllamaServer;
  readonly #facts: ModelFacts;
  readonly #choices: ChatChoices;
  #protocol: Protocol;
  /** In a row. */
  #parserErrors = 0;

  constructor(server: OllamaServer, facts: ModelFacts, choices: ChatChoices) {
    this.name = facts.name;
    this.contextWindow = choices.window;
    this.destination = facts.cloudHost ?? (server.address.isLocal ? undefined : new URL(server.address.url).host);
    this.isSmall = isSmall(facts);
    this.#server = server;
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
    const waiting = new AbortController();
    const hangUp = (): void => connection.abort();
    const stopWaiting = (): void => waiting.abort();
    signal.addEventListener('abort', hangUp);
    try {
      const opening = this.#server.open('/api/chat', this.#body(request), connection.signal);
      opening.then(stopWaiting, stopWaiting);
      const phases = this.#facts.cloudHost
        ? (['reading'] as const)
        : watchPhases(this.#server, this.#load(), waiting.signal);
      for await (const phase of phases) yield { type: 'phase', phase };
      const { recover } = this.#choices;
      const { tools, blockTerms = { wish: 'job', succeeded: [] } } = request;
      const { system } = inProtocol(request, protocol, this.#facts);
      const echoes = recover && tools.length > 0 ? new EchoWatch({ system, tools }) : undefined;
      // The `ollama` package's reader drops a line that is broken, and reports the reply as whole without its text.
      const events = readOllamaReply(await opening, request.unlisted ?? tools, { recover, echoes, arrived });
      for await (const event of protocol === 'blocks'
        ? withBlockAsCall(events, blockTerms, request.messages)
        : events) {
        signal.throwIfAborted();
        if (event.type === 'end') this.#parserErrors = 0;
        yield event;
      }
    } catch (error) {
      signal.throwIfAborted();
      // A parser that reports its failure lets the model correct itself, but only once.
      const isParsers = error instanceof Failure && error.kind === 'call_unreadable';
      if (isParsers && ++this.#parserErrors > 1) await this.#leaveParser();
      throw codeOf(error) ? connectionLost(error) : error;
    } finally {
      signal.removeEventListener('abort', hangUp);
      // Ollama goes on writing for as long as the connection is open.
      hangUp();
    }
  }

  async warm(request: ChatRequest, signal: AbortSignal): Promise<Usage | undefined> {
    const response = await this.#server.open('/api/chat', this.#body(request, 1), signal);
    for await (const event of readOllamaReply(response, request.tools, { recover: false })) {
      if (event.type === 'end') return event.usage;
    }
    return undefined;
  }

  async measureMemory(signal: AbortSignal): Promise<{ bytes: number; gpuShare: number } | undefined> {
    const loaded = await listModels(this.#server, 'loaded', signal);
    const { size, size_vram = 0 } = loaded.find(({ name }) => fullName(name) === fullName(this.name)) ?? {};
    return size ? { bytes: size, gpuShare: size_vram / size } : undefined;
  }

  #protocolOf(request: ChatRequest): Protocol {
    return this.#choices.recover ? protocolOf(request, this.#protocol) : 'native';
  }

  #load(): LoadRequest {
    // Without `shift: false`, a reply that reaches the end of the window pushes the prompt out of it.
    return { model: this.name, shift: false, options: { num_ctx: this.contextWindow } };
  }

  #body(request: ChatRequest, replyTokens?: number): Record<string, unknown> {
    const { think, recover, keepAlive } = this.#choices;
    // A model that thinks needs its own heat and room.
    const sampling = { ...this.#choices.sampling, ...(!think && request.sampling) };
    const family = familyOf(this.#facts.family, this.name);
    const familySampling = (think && family.thinkingSampling) || family.sampling;
    const load = this.#load();
    const wire = toWire(inProtocol(request, this.#protocolOf(request), this.#facts));
    return {
      ...load,
      ...wire,
      stream: true,
      // They spell out a call that the parser swallows.
      logprobs: (recover && wire.tools && this.#facts.hasToolTemplate && !this.#facts.cloudHost) || undefined,
      keep_alive: keepAlive,
      // Otherwise Ollama drops the oldest messages, the user's goal first, and does not say so.
      truncate: false,
      think: this.#facts.canThink ? (family.thinkLevels?.[think ? 'on' : 'off'] ?? think) : undefined,
      options: {
        ...load.options,
        ...familySampling,
        temperature: sampling.temperature ?? familySampling.temperature,
        seed: sampling.seed,
        num_predict:
          replyTokens ??
          sampling.maxTokens ??
          Math.min(MAX_REPLY[think ? 'thinking' : 'plain'], Math.ceil(this.contextWindow / (think ? 2 : 4))),
      },
    };
  }
}

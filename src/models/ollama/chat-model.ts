import { codeOf } from '../../core/failure.js';
import type { ChatModel, ChatRequest, ModelEvent, ReplyEnd, Usage } from '../../core/model.js';
import { readOllamaReply } from '../../stream/ollama-stream.js';
import { asCodeBlocks, untilBlockEnds } from '../block-protocol.js';
import { GO_ON } from '../hosted/history.js';
import { withRetries } from '../retries.js';
import { asPlainText } from '../text-protocol.js';
import { fullName, listModels, type ModelFacts } from './catalog.js';
import { familyOf } from './families.js';
import { connectionLost } from './faults.js';
import { type LoadRequest, watchPhases } from './phases.js';
import type { OllamaServer } from './server.js';
import { toWire } from './wire.js';

/** In tokens. A small model that starts to repeat itself never stops. */
const MAX_REPLY = { plain: 4096, thinking: 16_384 };

/** In tokens. A reply of blanks is shorter. */
const SHORTEST_CALL = 12;

/** In parameters, for a model that was not trained to call tools. */
const FEWEST_TO_WRITE_CALLS = 1e9;

const PROTOCOLS = { native: (request: ChatRequest): ChatRequest => request, text: asPlainText, blocks: asCodeBlocks };

export interface ChatChoices {
  /** False makes each chat one request. */
  retries?: boolean;
  window: number;
  think: boolean;
  recover: boolean;
  /** How long Ollama keeps the model loaded, in place of its own default. */
  keepAlive?: string;
  sampling?: { temperature?: number; seed?: number; maxTokens?: number };
}

export class OllamaModel implements ChatModel {
  readonly provider = 'ollama';
  readonly name: string;
  readonly contextWindow: number;
  readonly destination?: string;
  readonly #server: OllamaServer;
  readonly #facts: ModelFacts;
  readonly #choices: ChatChoices;

  constructor(server: OllamaServer, facts: ModelFacts, choices: ChatChoices) {
    this.name = facts.name;
    this.contextWindow = choices.window;
    this.destination = facts.cloudHost ?? (server.address.isLocal ? undefined : new URL(server.address.url).host);
    this.#server = server;
    this.#facts = facts;
    this.#choices = choices;
  }

  chat(request: ChatRequest, signal: AbortSignal): AsyncIterable<ModelEvent> {
    const attempt = (): AsyncIterable<ModelEvent> => this.#attempt(withLastWord(request), signal);
    return this.#choices.retries === false ? attempt() : withRetries(attempt, signal);
  }

  async *#attempt(request: ChatRequest, signal: AbortSignal): AsyncGenerator<ModelEvent> {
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
      let hasSpoken = false;
      // The `ollama` package's reader drops a line that is broken, and reports the reply as whole without its text.
      const events = readOllamaReply(await opening, request.tools, { recover });
      for await (const event of this.#protocolFor(request) === 'blocks' ? untilBlockEnds(events) : events) {
        signal.throwIfAborted();
        yield event.type === 'end' && recover && !hasSpoken ? noteDroppedCall(event) : event;
        hasSpoken = true;
      }
    } catch (error) {
      signal.throwIfAborted();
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

  #protocolFor({ tools }: ChatRequest): keyof typeof PROTOCOLS {
    const { family, canCallTools, parameters = Number.POSITIVE_INFINITY } = this.#facts;
    if (!this.#choices.recover || (canCallTools && !familyOf(family, this.name).callsAsText)) return 'native';
    return parameters < FEWEST_TO_WRITE_CALLS && tools.some(({ name }) => name === 'run_command') ? 'blocks' : 'text';
  }

  #load(): LoadRequest {
    // Without `shift: false`, a reply that reaches the end of the window pushes the prompt out of it.
    return { model: this.name, shift: false, options: { num_ctx: this.contextWindow } };
  }

  #body(request: ChatRequest, replyTokens?: number): Record<string, unknown> {
    const { think, keepAlive } = this.#choices;
    // A model that thinks needs its own heat and room.
    const sampling = { ...this.#choices.sampling, ...(!think && request.sampling) };
    const family = familyOf(this.#facts.family, this.name);
    const familySampling = (think && family.thinkingSampling) || family.sampling;
    const load = this.#load();
    return {
      ...load,
      ...toWire(PROTOCOLS[this.#protocolFor(request)](request)),
      stream: true,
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

/** After a reply that broke off, Ollama would have the model add to that text and not answer. */
function withLastWord(request: ChatRequest): ChatRequest {
  if (request.messages.at(-1)?.role !== 'assistant') return request;
  return { ...request, messages: [...request.messages, { role: 'user', content: GO_ON }] };
}

/** Ollama's parser passes on nothing of a call that is malformed, or names an unknown tool. Only the count shows it. */
function noteDroppedCall(end: ReplyEnd): ReplyEnd {
  if (end.calls.length > 0 || end.problems.length > 0 || (end.usage?.replyTokens ?? 0) < SHORTEST_CALL) return end;
  const message = 'Your tool call could not be read. Call one of the listed tools, with valid JSON arguments.';
  return { ...end, problems: [{ kind: 'unreadable', message }] };
}

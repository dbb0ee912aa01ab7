import type { ChatModel, ChatRequest, ModelEvent } from '../../core/model.js';
import { ReplyParser } from '../../stream/reply-parser.js';
import { withRetries } from '../retries.js';
import type { Service } from '../service.js';
import { asPlainText } from '../text-protocol.js';
import { type Concession, concessionFor } from './concessions.js';
import { Exchange } from './exchange.js';
import { blocked, replyCut } from './faults.js';
import { sign, toTurns } from './history.js';
import type { Ending, Prompt, Protocol } from './protocol.js';

/** Thinking counts towards it. */
const MAX_REPLY_TOKENS = 16_384;

export interface HostedOptions {
  service: Service;
  model: string;
  retries: boolean;
  loadProtocol(): Promise<Protocol>;
}

/** A model behind a vendor's SDK. */
export class HostedModel implements ChatModel {
  readonly provider: string;
  readonly name: string;
  readonly contextWindow: number;
  readonly destination?: string;
  readonly #options: HostedOptions;
  readonly #concessions = new Set<Concession>();

  constructor(options: HostedOptions) {
    this.provider = options.service.name;
    this.name = options.model;
    this.contextWindow = options.service.window;
    this.destination = options.service.destination;
    this.#options = options;
  }

  chat(request: ChatRequest, signal: AbortSignal): AsyncIterable<ModelEvent> {
    // Only the signatures so far were refused. Newer ones may be needed.
    this.#concessions.delete('noSignatures');
    const attempt = (): AsyncIterable<ModelEvent> => this.#attempt(request, signal);
    return this.#options.retries ? withRetries(attempt, signal) : attempt();
  }

  get #author(): string {
    return `${this.provider}/${this.name}`;
  }

  async *#attempt(request: ChatRequest, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const { service, retries, loadProtocol } = this.#options;
    yield { type: 'phase', phase: 'reading' };
    const protocol = await loadProtocol();
    const exchange = new Exchange(service, signal);
    const parser = new ReplyParser(request.tools);
    const ending: Ending = {};
    let hasBegun = false;
    try {
      for await (const delta of protocol.stream(exchange, this.#prompt(request), ending)) {
        signal.throwIfAborted();
        hasBegun = true;
        yield* parser.feed(delta);
      }
      signal.throwIfAborted();
      const { reason, blockedFor, usage, problem, kept } = ending;
      if (blockedFor) throw blocked(service, blockedFor);
      if (!reason) throw replyCut(service);
      const { pieces, calls, problems } = parser.finish(reason);
      yield* pieces;
      const signature = kept === undefined ? undefined : sign(this.#author, kept);
      yield { type: 'end', reason, calls, problems: problem ? [...problems, problem] : problems, usage, signature };
    } catch (error) {
      const refusal = retries && !hasBegun && exchange.refusalBehind(error, protocol);
      const concession = refusal && concessionFor(refusal.status, refusal.body, this.#concessions);
      if (!concession) {
        if (!signal.aborted) yield* parser.finish('broken').pieces;
        throw exchange.explain(error, protocol, this.name);
      }
      this.#concessions.add(concession);
      yield* this.#attempt(request, signal);
    } finally {
      exchange.close();
    }
  }

  #prompt(request: ChatRequest): Prompt {
    const concessions = this.#concessions;
    const { system, messages, tools } = concessions.has('toolsAsText') ? asPlainText(request) : request;
    const turns = toTurns(messages, concessions.has('noSignatures') ? undefined : this.#author);
    const maxReplyTokens = Math.min(MAX_REPLY_TOKENS, Math.ceil(this.contextWindow / 4));
    return { model: this.name, system, turns, tools, maxReplyTokens, concessions };
  }
}

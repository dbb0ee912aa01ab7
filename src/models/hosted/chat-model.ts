import type { ChatModel, ChatRequest, ModelEvent } from '../../core/model.js';
import { UNREADABLE } from '../../stream/call-check.js';
import { ReplyParser } from '../../stream/reply-parser.js';
import { withRetries } from '../retries.js';
import type { Service } from '../service.js';
import { isLikelyToSee, withPictureRefusal } from '../sight.js';
import { asPlainText } from '../text-protocol.js';
import { type Concession, concessionFor } from './concessions.js';
import { Exchange } from './exchange.js';
import { blocked, replyCut } from './faults.js';
import { keptFor, sign, toTurns } from './history.js';
import type { Ending, Prompt, Protocol } from './protocol.js';

/** Thinking counts towards it. */
const MAX_REPLY_TOKENS = { usual: 16_384, short: 4096 };

export interface HostedOptions {
  /** Called for each request, so that a key that is set or removed meanwhile counts. */
  currentService(): Service;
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
  readonly mayRelay: boolean;
  readonly canSee: boolean;
  readonly #options: HostedOptions;
  readonly #concessions = new Set<Concession>();
  /** Those that were sent when the server refused one. Newer ones are still needed. */
  readonly #voidSignatures = new Set<string | undefined>();

  constructor(options: HostedOptions) {
    const service = options.currentService();
    this.provider = service.name;
    this.name = options.model;
    this.contextWindow = service.window;
    this.destination = service.destination;
    this.mayRelay = service.mayRelay;
    this.canSee = service.canSee ?? isLikelyToSee(options.model);
    this.#options = options;
  }

  chat(request: ChatRequest, signal: AbortSignal): AsyncIterable<ModelEvent> {
    this.#concessions.delete('noSignatures');
    const attempt = (): AsyncIterable<ModelEvent> => this.#attempt(request, signal);
    return this.#options.retries ? withRetries(attempt, signal) : attempt();
  }

  get #author(): string {
    return `${this.provider}/${this.name}`;
  }

  async *#attempt(request: ChatRequest, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    const { currentService, retries, loadProtocol } = this.#options;
    const service = currentService();
    yield { type: 'phase', phase: 'reading' };
    const protocol = await loadProtocol();
    const exchange = new Exchange(service, signal);
    const parser = new ReplyParser(request.unlisted ?? request.tools);
    const ending: Ending = {};
    let hasBegun = false;
    try {
      for await (const delta of protocol.stream(exchange, this.#prompt(request), ending)) {
        signal.throwIfAborted();
        hasBegun = true;
        yield* parser.feed(delta);
      }
      signal.throwIfAborted();
      const { reason, blockedFor, usage, hasLostCall, kept } = ending;
      if (blockedFor) throw blocked(service, blockedFor);
      if (!reason) throw replyCut(service);
      const { pieces, calls, problems } = parser.finish(reason);
      yield* pieces;
      const signature = kept === undefined ? undefined : sign(this.#author, kept);
      const lost = hasLostCall && 'problem' in UNREADABLE ? [UNREADABLE.problem] : [];
      yield { type: 'end', reason, calls, problems: [...problems, ...lost], usage, signature };
    } catch (error) {
      const refusal = retries && !hasBegun && exchange.refusalBehind(error, protocol);
      const concession = refusal && concessionFor(refusal.status, refusal.body, this.#concessions);
      if (!concession) {
        if (!signal.aborted) yield* parser.finish('broken').pieces;
        throw withPictureRefusal(exchange.explain(error, protocol, this.name), request, this.name);
      }
      this.#concede(concession, request);
      yield* this.#attempt(request, signal);
    } finally {
      exchange.close();
    }
  }

  #concede(concession: Concession, { messages }: ChatRequest): void {
    this.#concessions.add(concession);
    if (concession !== 'noSignatures') return;
    for (const message of messages) if (message.role === 'assistant') this.#voidSignatures.add(message.signature);
  }

  #prompt(request: ChatRequest): Prompt {
    const concessions = this.#concessions;
    const { system, messages, tools } = concessions.has('toolsAsText') ? asPlainText(request) : request;
    const turns = toTurns(messages, (signature) =>
      this.#voidSignatures.has(signature) ? undefined : keptFor(this.#author, signature),
    );
    const limit = MAX_REPLY_TOKENS[concessions.has('shortReply') ? 'short' : 'usual'];
    const maxReplyTokens = Math.min(limit, Math.ceil(this.contextWindow / 4));
    return { model: this.name, system, turns, tools, maxReplyTokens, concessions };
  }
}

import { Failure } from '../core/failure.js';
import type { ChatModel, ChatRequest, ModelEvent } from '../core/model.js';

/** A model that keeps count of what it is used for in one task. */
export class MeteredModel implements ChatModel {
  readonly provider: string;
  readonly name: string;
  readonly contextWindow: number;
  readonly destination: string | undefined;
  readonly isSmall: boolean | undefined;
  /** Read and written, over all requests. */
  tokens = 0;
  hasCalled = false;
  lastText = '';
  /** The server has failed, which says nothing about the model. */
  outage: Failure | undefined;
  private readonly model: ChatModel;

  constructor(model: ChatModel) {
    this.model = model;
    this.provider = model.provider;
    this.name = model.name;
    this.contextWindow = model.contextWindow;
    this.isSmall = model.isSmall;
    this.destination = model.destination;
  }

  async *chat(request: ChatRequest, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    this.lastText = '';
    try {
      for await (const event of this.model.chat(request, signal)) {
        if (event.type === 'text') this.lastText += event.text;
        if (event.type === 'end') {
          this.tokens += (event.usage?.promptTokens ?? 0) + (event.usage?.replyTokens ?? 0);
          this.hasCalled ||= event.calls.length > 0;
        }
        yield event;
      }
    } catch (error) {
      if (error instanceof Failure && ['unreachable', 'model_missing', 'failed'].includes(error.kind)) {
        this.outage = error;
      }
      throw error;
    }
  }
}

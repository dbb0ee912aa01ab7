import { EventEmitter, once } from 'node:events';
import type { CopilotEvent } from '../../core/events.js';
import type { ChatModel, ChatRequest, ModelEvent } from '../../core/model.js';

/** Most cards and commands are over sooner, and a task's prompt would push the user's out of the server's cache. */
const PAUSE_MS = 3000;
const LONGEST_PAUSE_MS = 120_000;

/** Shares one local model. The user's own request comes first, and tasks have it one at a time in between. */
export class ModelQueue {
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly rereadMs: () => number;
  private isWanted: boolean;
  private isInTurn: boolean;
  private holder: AbortController | undefined;
  private timer: NodeJS.Timeout | undefined;

  /** `rereadMs` is how long the model would take to read the user's prompt anew. */
  constructor(isInTurn: boolean, isWaiting: boolean, rereadMs: () => number) {
    this.rereadMs = rereadMs;
    [this.isInTurn, this.isWanted] = [isInTurn, isInTurn && !isWaiting];
  }

  /** Takes the events of the user's own conversation. */
  note(event: CopilotEvent): void {
    const { type } = event;
    if (type === 'request' || type === 'done') this.isInTurn = type === 'request';
    const asksUser = type === 'proposal' && event.card.choices.length > 0 && !event.card.task;
    if (['request', 'aside', 'phase'].includes(type) || (type === 'tool_result' && this.isInTurn)) this.setWanted(true);
    else if (type === 'done' || (type === 'reply_end' && !this.isInTurn)) this.setWanted(false);
    else if (asksUser || type === 'waiting' || type === 'aside_end')
      this.timer ??= setTimeout(() => this.setWanted(false), this.pauseMs).unref();
  }

  /** Tasks wait as long as the user would, if they went ahead. */
  private get pauseMs(): number {
    return Math.min(Math.max(PAUSE_MS, this.rereadMs()), LONGEST_PAUSE_MS);
  }

  /** A service on another machine answers many at once. */
  share(model: ChatModel): ChatModel {
    const { provider, name, contextWindow, destination, mayRelay, isSmall, canSee } = model;
    const chat: ChatModel['chat'] = (request, signal) => this.chat(model, request, signal);
    return destination ? model : { provider, name, contextWindow, mayRelay, isSmall, canSee, chat };
  }

  private setWanted(isWanted: boolean): void {
    clearTimeout(this.timer);
    [this.timer, this.isWanted] = [undefined, isWanted];
    if (isWanted) this.holder?.abort();
    else this.changes.emit('free');
  }

  /** The reply is handed on only when it is whole, so one that has to give way can simply be asked for again. */
  private async *chat(model: ChatModel, request: ChatRequest, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    for (;;) {
      while (this.isWanted || this.holder) await once(this.changes, 'free', { signal });
      const holder = new AbortController();
      const events: ModelEvent[] = [];
      this.holder = holder;
      try {
        for await (const event of model.chat(request, AbortSignal.any([signal, holder.signal]))) events.push(event);
      } catch (error) {
        if (holder.signal.aborted && !signal.aborted) continue;
        throw error;
      } finally {
        this.holder = undefined;
        this.changes.emit('free');
      }
      return yield* events;
    }
  }
}

import type { PendingContext } from './pending-context.js';
import type { TurnScope } from './scope.js';

/** Keys come faster than a pane changes. */
const MIN_GAP_MS = 400;
/** After this long the server may have unloaded the model, or served someone else. */
const STALE_MS = 120_000;

/** Has a local model read the prompt while the user is still typing, so that Enter leaves only the question. */
export class Warmer {
  private readonly pendingContext: PendingContext;
  private running: AbortController | undefined;
  /** A sign of intent came during the running warm-up, which may lack the latest output. */
  private isBehind = false;
  private triedAt = Number.NEGATIVE_INFINITY;
  private warmed: { key: string; at: number } | undefined;

  constructor(pendingContext: PendingContext) {
    this.pendingContext = pendingContext;
  }

  /** On a sign of intent, between turns. `scopeFor` gives a scope that tells the user nothing. */
  poke(scopeFor: (signal: AbortSignal) => TurnScope): void {
    if (this.running) this.isBehind = true;
    else if (performance.now() - this.triedAt >= MIN_GAP_MS) this.start(scopeFor);
  }

  /** The request does not wait here. Ollama reads a prompt to its end even so, and the request then finds it cached. */
  cancel(): void {
    if (this.running) this.warmed = undefined;
    this.running?.abort();
    this.running = undefined;
  }

  private start(scopeFor: (signal: AbortSignal) => TurnScope): void {
    const running = new AbortController();
    this.running = running;
    this.isBehind = false;
    void this.warm(scopeFor(running.signal))
      // The request itself will report what is wrong.
      .catch(() => {})
      .then(() => {
        if (this.running !== running) return;
        this.running = undefined;
        this.triedAt = performance.now();
        if (this.isBehind) this.start(scopeFor);
      });
  }

  private async warm(scope: TurnScope): Promise<void> {
    const { models, thread, signal } = scope;
    const model = await models.ready(signal);
    if (!model.warm) return;
    const { text } = await this.pendingContext.draft(scope);
    signal.throwIfAborted();
    const sent = thread.request;
    const request = { ...sent, messages: [...sent.messages, { role: 'user', content: text } as const] };
    const key = [model.name, sent.tools.length, sent.messages.length, text].join('\n');
    const isFresh = this.warmed?.key === key && Date.now() - this.warmed.at < STALE_MS;
    if (isFresh || !thread.budget.fits(request)) return;
    this.warmed = { key, at: Date.now() };
    thread.budget.isPartlyRead = true;
    const usage = await model.warm(request, signal);
    thread.budget.isPartlyRead = false;
    if (usage) thread.budget.learn(request, usage);
  }
}

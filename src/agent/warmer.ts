import type { PendingContext } from './pending-context.js';
import type { TurnScope } from './scope.js';

/** Keys come faster than a pane changes. */
const MIN_GAP_MS = 400;
/** After this long the server may have unloaded the model, or served someone else. */
const STALE_MS = 20_000;
/** For reading failures that nobody has asked about: the most for one, the most in a row, and the share of the day. */
const UNASKED = { oneMs: 30_000, mostMs: 90_000, share: 0.05 };

type ScopeFor = (signal: AbortSignal) => TurnScope;

/** Has a local model read the prompt before the user asks, so that Enter leaves only the question. */
export class Warmer {
  private readonly pendingContext: PendingContext;
  private running: AbortController | undefined;
  /** A sign of intent came during the running warm-up, which may lack the latest output. */
  private isBehind = false;
  private triedAt = Number.NEGATIVE_INFINITY;
  private warmed: { key: string; at: number } | undefined;
  private unasked = { spentMs: 0, at: 0 };

  constructor(pendingContext: PendingContext) {
    this.pendingContext = pendingContext;
  }

  /** On a sign of intent, between turns. `scopeFor` gives a scope that tells the user nothing. */
  poke(scopeFor: ScopeFor): void {
    if (this.running) this.isBehind = true;
    else if (performance.now() - this.triedAt >= MIN_GAP_MS) this.start(scopeFor);
  }

  /** When a command has failed. The user has shown no intent, so this has a budget. */
  readAhead(scopeFor: ScopeFor): void {
    const now = performance.now();
    const spentMs = Math.max(0, this.unasked.spentMs - (now - this.unasked.at) * UNASKED.share);
    this.unasked = { spentMs, at: now };
    if (spentMs >= UNASKED.mostMs) return;
    this.drop();
    this.start(scopeFor, Math.min(UNASKED.oneMs, UNASKED.mostMs - spentMs));
  }

  /** The request does not wait here. Ollama reads a piece to its end even so, and the request then finds it cached. */
  cancel(): void {
    this.drop();
    this.warmed = undefined;
    this.unasked.spentMs = 0;
  }

  private drop(): void {
    this.running?.abort();
    this.running = undefined;
  }

  private start(scopeFor: ScopeFor, budgetMs?: number): void {
    const running = new AbortController();
    const startedAt = performance.now();
    this.running = running;
    this.isBehind = false;
    void this.warm(scopeFor(running.signal), budgetMs)
      // The request itself will report what is wrong.
      .catch(() => {})
      .then(() => {
        if (budgetMs) this.unasked.spentMs += performance.now() - startedAt;
        if (this.running !== running) return;
        this.running = undefined;
        if (!budgetMs) this.triedAt = performance.now();
        if (this.isBehind) this.start(scopeFor);
      });
  }

  private async warm(scope: TurnScope, budgetMs: number | undefined): Promise<void> {
    const { models, thread, signal, environment = {} } = scope;
    if (budgetMs && (await (await import('../system/battery.js')).isOnBattery(environment))) return;
    const model = await models.ready(signal);
    if (!model.warm) return;
    const text = await this.pendingContext.foresee(scope);
    signal.throwIfAborted();
    const sent = thread.request;
    const request = { ...sent, messages: [...sent.messages, { role: 'user', content: text } as const] };
    const key = [model.name, sent.tools.length, sent.messages.length, text].join('\n');
    const isFresh = this.warmed?.key === key && Date.now() - this.warmed.at < STALE_MS;
    if (isFresh || !thread.budget.fits(request)) return;
    // A warm-up that ends early must not make the next one needless, and one that fails must not be tried at each key.
    this.warmed = budgetMs ? undefined : { key, at: Date.now() };
    const wasPartlyRead = thread.budget.isPartlyRead;
    thread.budget.isPartlyRead = true;
    const usage = await model.warm(request, signal, budgetMs);
    if (!usage) return;
    this.warmed = { key, at: Date.now() };
    thread.budget.isPartlyRead = wasPartlyRead;
    thread.budget.learn(request, usage);
  }
}

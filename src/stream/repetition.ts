/** A reply that comes fast may repeat what it likes: the harm of a loop is the wait. */
const PATIENCE_MS = 5000;
const CHECK_EVERY = 50;
/** Fewer for whole paragraphs, which take long to write and seldom come again by design. */
const MIN_ROUNDS = { usual: 6, longUnit: 2.5 };
const LONG_UNIT = 300;
const MAX_PERIOD = 2000;
const KEPT = MAX_PERIOD * MIN_ROUNDS.longUnit;
/** In characters. A short unit is often a rule or a row of zeros, so it must go on for longer. */
const MIN_SPAN = { usual: 400, shortUnit: 2000 };
const SHORT_UNIT = 12;

/** Sees when a model has begun to write the same text over and over, which a small one does not stop by itself. */
export class RepetitionWatch {
  #tail = '';
  #unchecked = 0;
  #startedAt: number | undefined;

  isLoopingAfter(text: string, nowMs: number): boolean {
    this.#startedAt ??= nowMs;
    this.#tail += text;
    this.#unchecked += text.length;
    if (this.#unchecked < CHECK_EVERY) return false;
    this.#unchecked = 0;
    if (this.#tail.length > 2 * KEPT) this.#tail = this.#tail.slice(-KEPT);
    return nowMs - this.#startedAt >= PATIENCE_MS && endsInLoop(this.#tail);
  }
}

function endsInLoop(text: string): boolean {
  for (let period = 1; period <= MAX_PERIOD; period++) {
    let span = period;
    while (span < text.length && text[text.length - 1 - span + period] === text[text.length - 1 - span]) span++;
    const needed = Math.min(
      period * MIN_ROUNDS.usual,
      Math.max(LONG_UNIT * MIN_ROUNDS.usual, period * MIN_ROUNDS.longUnit),
    );
    if (span >= Math.max(needed, MIN_SPAN.usual)) return period >= SHORT_UNIT || span >= MIN_SPAN.shortUnit;
  }
  return false;
}

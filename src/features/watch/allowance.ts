/** So many uses at once, and after those one in each period. */
export class Allowance {
  private readonly burst: number;
  private readonly periodMs: number;
  /** When all of it will be back. */
  private fullAt = Number.NEGATIVE_INFINITY;

  constructor(burst: number, periodMs: number) {
    this.burst = burst;
    this.periodMs = periodMs;
  }

  waitMs(now: number): number {
    return Math.max(0, this.fullAt - now - (this.burst - 1) * this.periodMs);
  }

  use(now: number): void {
    this.fullAt = Math.max(this.fullAt, now) + this.periodMs;
  }
}

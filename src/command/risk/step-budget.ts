/** A step is about as much work as checking one short path. */
const MAX_STEPS = 5000;

/** Bounds the work of one rating by a count, so that the verdict does not depend on the machine's speed. */
export class StepBudget {
  private steps = 0;

  get isSpent(): boolean {
    return this.steps > MAX_STEPS;
  }

  /** Counts the steps, and says whether they may be taken. */
  allows(steps: number): boolean {
    this.steps += steps;
    return !this.isSpent;
  }
}

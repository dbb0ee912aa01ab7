import type { Stats } from 'node:fs';
import { OutOfTime } from './disk.js';
import { obstacleIn, type Plan } from './plan.js';
import { type Target, walk } from './scope.js';

const FEWEST_COUNTED = 30;

/** Looks through targets in the time that the plan has left, and through each only once. */
export class Survey {
  private readonly plan: Plan;
  private readonly seen = new Map<string, [string, Stats][]>();

  constructor(plan: Plan) {
    this.plan = plan;
  }

  entriesOf(targets: Pick<Target, 'path' | 'deep'>[]): Map<string, Stats> {
    return new Map(targets.flatMap((target) => this.look(target)));
  }

  private look(target: Pick<Target, 'path' | 'deep'>): [string, Stats][] {
    const key = `${+target.deep}${target.path}`;
    const known = this.seen.get(key);
    if (known) return known;
    const entries: [string, Stats][] = [];
    this.seen.set(key, entries);
    try {
      // Even with no time left, a few are counted, so that "at least" has something to say.
      if (this.seen.size > FEWEST_COUNTED) this.plan.disk.checkTime();
      for (const entry of walk(target, (error) => this.plan.obstacles.push(obstacleIn(error)))) {
        if (entries.push(entry) > FEWEST_COUNTED) this.plan.disk.checkTime();
      }
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
      this.plan.isCutShort = true;
    }
    return entries;
  }
}

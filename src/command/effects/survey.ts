import type { Stats } from 'node:fs';
import { OutOfTime } from './disk.js';
import { obstacleIn, type Plan } from './plan.js';
import { type Target, walk } from './scope.js';

/** Looks through targets in the time that the plan has left, and through each only once. */
export class Survey {
  private readonly plan: Plan;
  private readonly seen = new Map<string, [string, Stats][]>();

  private isSpent = false;

  constructor(plan: Plan) {
    this.plan = plan;
    plan.disk.renewSpareLooks();
  }

  entriesOf(targets: Pick<Target, 'path' | 'deep'>[]): Map<string, Stats> {
    return new Map(targets.flatMap((target) => this.look(target)));
  }

  private look(target: Pick<Target, 'path' | 'deep'>): [string, Stats][] {
    const key = `${+target.deep}${target.path}`;
    const known = this.seen.get(key);
    if (known || this.isSpent) return known ?? [];
    const entries: [string, Stats][] = [];
    this.seen.set(key, entries);
    try {
      this.plan.disk.checkTime();
      for (const entry of walk(target, (error) => this.plan.obstacles.push(obstacleIn(error)))) {
        entries.push(entry);
        this.plan.disk.checkTime();
      }
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
      this.plan.isCutShort = true;
      this.isSpent = true;
    }
    return entries;
  }
}

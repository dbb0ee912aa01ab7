import { sampleOrder } from './order.js';
import type { Progress } from './progress.js';
import { type Report, scoresOf } from './report.js';
import { type Bench, runTask, type TaskResult } from './run.js';
import { plainSolver } from './solvers.js';
import type { Task } from './task.js';

export interface Plan extends Bench {
  tasks: readonly Task[];
  raw: boolean;
  seed: number;
  /** Stop after so many tasks that can be judged. */
  sample?: number;
  /** Put the same tasks to the model plainly afterwards. */
  withPlain: boolean;
  progress: Progress;
}

/** What has been scored is reported also when `failure` ends the run early. */
export async function runEvaluation(plan: Plan): Promise<{ report: Report; failure?: unknown }> {
  const { model, raw, seed, sample = plan.tasks.length, withPlain, progress } = plan;
  const tasks = sampleOrder(plan.tasks, seed);
  const results: TaskResult[] = [];
  const plainResults: TaskResult[] = [];
  const skipped: string[] = [];

  async function runAll(queue: Task[], bench: Bench, into: TaskResult[], suffix = ''): Promise<void> {
    for (const [index, task] of queue.entries()) {
      if (into.length === sample) break;
      progress.start(task.id + suffix, Math.min(queue.length - index, sample - into.length));
      const result = await runTask(task, bench);
      if (result) {
        into.push(result);
        progress.finish(task.id + suffix, result);
      } else skipped.push(task.id);
    }
  }

  let failure: unknown;
  try {
    await runAll(tasks, plan, results);
    if (withPlain) {
      progress.clear();
      const scored = tasks.filter((task) => results.some(({ id }) => id === task.id));
      await runAll(scored, { ...plan, solver: plainSolver }, plainResults, ', asked plainly');
    }
  } catch (error) {
    failure = error;
  }
  progress.clear();

  const families = [...new Set(plan.tasks.map(({ family }) => family))];
  const report: Report = {
    version: 1,
    model: model.name,
    raw,
    seed,
    complete: failure === undefined,
    skipped,
    ...scoresOf(results, families),
    plain: withPlain ? scoresOf(plainResults, families) : undefined,
  };
  return { report, failure };
}

import { sampleOrder } from '../../order.js';
import type { Task } from '../../task.js';
import { type Definition, taskOf } from '../definition.js';
import { COMMIT_JOBS } from './commit.js';
import { DATA_JOBS } from './data.js';
import { EDIT_JOBS } from './edit.js';
import { FIX_JOBS } from './fix.js';
import { STEP_JOBS } from './steps.js';

export const JOB_FAMILIES: Readonly<Record<string, readonly Definition[]>> = {
  fix: FIX_JOBS,
  edit: EDIT_JOBS,
  commit: COMMIT_JOBS,
  data: DATA_JOBS,
  plan: STEP_JOBS,
};

export const HALVES = ['tuning', 'held-out'] as const;
export type Half = (typeof HALVES)[number];

/** Drawn once, before any model ran. Another seed would put jobs that were tuned on among the held-out ones. */
const DRAW = 2024;

/** Whole jobs in small projects. Work on panemate looks only at the `tuning` half. */
export function jobTasks(half?: Half): Task[] {
  const tasks = Object.entries(JOB_FAMILIES).flatMap(([family, jobs]) => jobs.map((job) => taskOf(family, job)));
  const tuning = sampleOrder(tasks, DRAW).slice(0, tasks.length / 2);
  return tasks.filter((task) => half === undefined || tuning.includes(task) === (half === 'tuning'));
}

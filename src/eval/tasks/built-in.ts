import type { Task } from '../task.js';
import { COMMAND_TASKS } from './command.js';
import { type Definition, taskOf } from './definition.js';
import { EVERYDAY_TASKS } from './everyday.js';
import { QUESTION_TASKS } from './question.js';
import { REPAIR_TASKS } from './repair.js';
import { STEPS_TASKS } from './steps.js';

export const FAMILIES: Readonly<Record<string, readonly Definition[]>> = {
  command: COMMAND_TASKS,
  repair: REPAIR_TASKS,
  steps: STEPS_TASKS,
  question: QUESTION_TASKS,
  everyday: EVERYDAY_TASKS,
};

export function builtInTasks(): Task[] {
  return Object.entries(FAMILIES).flatMap(([family, definitions]) =>
    definitions.map((definition) => taskOf(family, definition)),
  );
}

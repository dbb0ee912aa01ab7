import type { ShellFacts } from '../core/shell.js';
import { type Plan, planFor } from './plan.js';
import { readOrder } from './request.js';

export interface Conversion {
  /** For a request that is wholly understood: the command, or what to install. */
  answer?: Plan | { lack: string };
  /** For a model that has to finish the job. */
  hint: string;
}

const MAX_HINT = 500;

/** Undefined for a request of another kind. `recent` are the files of the last exchange, if there was one. */
export function conversionFor(request: string, facts: ShellFacts, recent?: string[]): Conversion | undefined {
  const order = readOrder(request, facts, recent);
  const plan = order && planFor(order, facts);
  if (!plan) return undefined;
  const answer = order.isWhole ? plan : undefined;
  if ('lack' in plan) return { answer, hint: plan.lack };
  // Where it is unclear which files are meant, one serves as the example.
  const example =
    order.isSure && plan.command.length <= MAX_HINT
      ? plan
      : planFor({ ...order, sources: order.sources.slice(0, 1) }, facts);
  if (!example || 'lack' in example) return answer && { answer, hint: '' };
  return { answer, hint: `A command like this works here. Adapt it to the request:\n${example.command}` };
}

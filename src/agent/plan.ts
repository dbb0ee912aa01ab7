import type { PlanStep } from '../core/events.js';

const MAX_STEPS = 8;
const MAX_STEP_LENGTH = 120;

/** The steps of a short list that is numbered from 1, or none. */
export function findPlan(text: string): string[] {
  const outsideCode = text.replace(/^```[\s\S]*?^```/gm, '');
  const items = [...outsideCode.matchAll(/^ {0,3}(\d+)[.)] +(\S.*)$/gm)];
  const isPlan =
    items.length >= 2 &&
    items.length <= MAX_STEPS &&
    items.every(([, number, step = ''], index) => Number(number) === index + 1 && step.length <= MAX_STEP_LENGTH);
  return isPlan ? items.map(([, , step = '']) => step.replaceAll('**', '').trim()) : [];
}

export function checklist(steps: readonly string[], doneCount: number): PlanStep[] {
  return steps.map((text, index) => {
    if (index < doneCount) return { text, state: 'done' };
    return { text, state: index === doneCount ? 'current' : 'pending' };
  });
}

import { createHash } from 'node:crypto';
import type { Task } from './task.js';

/** A seeded shuffle that spreads each family evenly, so that every start of the list is a fair sample. */
export function sampleOrder(tasks: readonly Task[], seed: number): Task[] {
  const lot = ({ id }: Task): string => createHash('sha256').update(`${seed} ${id}`).digest('hex');
  const shuffled = tasks.toSorted((a, b) => (lot(a) < lot(b) ? -1 : 1));
  const placed = [...new Set(shuffled.map(({ family }) => family))].flatMap((name) => {
    const family = shuffled.filter(({ family }) => family === name);
    return family.map((task, index) => ({ task, place: (index + 0.5) / family.length }));
  });
  return placed.sort((a, b) => a.place - b.place).map(({ task }) => task);
}

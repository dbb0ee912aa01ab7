import type { CallProblem } from '../core/model.js';
import type { Thread } from './thread.js';

/**
 * What to tell the model of a call that went wrong. A small model often calls a tool without asking for its group,
 * or one that compaction has put away. It then gets the tool, and is not told that there is none.
 */
export function correctionFor({ message, tool = '' }: CallProblem, thread: Thread): string {
  if (!Object.values(thread.offeredTools.groupsLeft()).flat().includes(tool)) return message;
  thread.addTools([tool]);
  return `${tool} was not on offer, and now is. Call it again.`;
}

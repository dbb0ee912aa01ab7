import type { CallProblem } from '../core/model.js';
import type { Thread } from './thread.js';

/**
 * What to tell the model of a call that went wrong. A small model often calls a tool without asking for its group,
 * or one that compaction has put away. It then gets that group, and is not told that there is no such tool.
 */
export function correctionFor({ message, tool }: CallProblem, thread: Thread): string {
  const group = tool && Object.values(thread.toolbox.groupsLeft()).find((names) => names.includes(tool));
  if (!group) return message;
  // The last to be added is the last that a compaction puts away.
  thread.addTools([...group, tool]);
  return `${tool} was not on offer, and now is. Call it again.`;
}

import type { DoneReason } from '../core/events.js';
import { Failure } from '../core/failure.js';

export const EXIT = { done: 0, failed: 1, usage: 2, needsApproval: 3, interrupted: 130 } as const;

export const EXIT_BY_REASON: Record<DoneReason, number> = {
  complete: EXIT.done,
  declined: EXIT.done,
  error: EXIT.failed,
  needs_approval: EXIT.needsApproval,
  interrupted: EXIT.interrupted,
};

export function exitStatusOf(error: unknown): number {
  return error instanceof Failure && error.kind === 'usage' ? EXIT.usage : EXIT.failed;
}

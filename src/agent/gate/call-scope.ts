import type { Proposal } from '../../core/approval.js';
import { Failure } from '../../core/failure.js';
import type { Place } from '../../core/shell.js';
import type { TurnScope } from '../scope.js';

/** What the capabilities of one call of a handler work with. A `Failure` that they throw becomes a tool error. */
export interface CallScope {
  scope: TurnScope;
  place: Place;
  /** The gate's own copy, which no handler can change. */
  approved: Proposal | undefined;
  /** Has these commands offered as cards after the call. */
  suggest(commands: string[]): void;
}

export function requireLocal({ remote }: Place): void {
  if (!remote) return;
  throw new Failure(
    'failed',
    "The shell is on another machine or account, so this machine's files are off. Use run_command.",
  );
}

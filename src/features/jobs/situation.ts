import type { Reply } from '../../agent/reply.js';
import type { TurnScope } from '../../agent/scope.js';
import type { DoneReason } from '../../core/events.js';
import type { Place } from '../../core/shell.js';
import type { Named } from '../../facts/named.js';
import type { Workspace } from '../../facts/workspace.js';
import type { Brief, Leader, Recent } from './leader.js';

export interface Asked {
  request: string;
  place: Place;
  scope: TurnScope;
  piped?: string;
  recent: Recent;
  /** An earlier part of the same request has just been done. */
  isSequel?: boolean;
  /** The model's first try has shown the kind of job, so the wording needs no cue. */
  isImplied?: boolean;
}

/** What a kind of job looks at, to tell whether a request is its own. `request` may be a part of the user's. */
export interface Situation extends Asked {
  workspace: Workspace;
  named: Named;
}

/** `succeeded` and `failed` have been told to the user. The rest are as for `Job`. */
export type Outcome = 'succeeded' | 'failed' | DoneReason | Reply | undefined;

export interface Work extends Brief {
  lead(leader: Leader): Promise<Outcome>;
}

/** Undefined for a request of another kind, and whenever it is unsure. */
export type Kind = (situation: Situation) => Promise<Work | undefined>;

/** Empty at the start of a conversation. Good until the new request is in the thread. */
export function previousRequest({ thread }: TurnScope): string {
  return thread.history.findLast(({ request }) => request)?.request?.slice(0, 500) ?? '';
}

import type { UndoScope } from '../../command/effects/scope.js';
import type { Card, Proposal } from '../../core/approval.js';
import type { Place } from '../../core/shell.js';
import type { Judged } from './policy.js';

/** All that the host has found out about a proposal before anyone is asked. */
export interface Review extends Judged, Pick<Card, 'notes' | 'warnings'> {
  /** As the card shows it, and as the handler gets it back. */
  proposal: Proposal;
  /** For a command. */
  runs?: Runnable;
  /** Present when the card says that it can be undone. */
  undo?: UndoPlan;
  /** Sure faults, with the facts that the model needs to mend them. */
  faults: string[];
}

export interface Runnable {
  /** With the values behind any placeholders. */
  command: string;
  place: Place;
}

export interface UndoPlan {
  /** The copy will keep notable disk space in use. */
  isCostly: boolean;
  /** What to copy. Files change while a card is open, so it is asked at approval. Undefined when undo is now out. */
  scopeNow(): Promise<UndoScope | undefined>;
}

export interface Refusal {
  refusal: string;
}

export function reviewOther(proposal: Extract<Proposal, { kind: 'other' }>): Review {
  const risk = proposal.risk ?? 'change';
  return { proposal, kind: 'other', risk, mustAsk: false, notes: [], warnings: [], faults: [] };
}

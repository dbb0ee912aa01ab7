import type { Card, Proposal } from '../../core/approval.js';
import type { Rehearsal } from '../../core/rehearsal.js';
import type { Place, ShellFacts } from '../../core/shell.js';
import type { Findings } from './findings.js';
import type { Judged } from './policy.js';
import type { UndoReview } from './undo-review.js';

/** All that the host has found out about a proposal before anyone is asked. */
export interface Review extends Judged, Pick<Card, 'notes' | 'warnings' | 'targets'> {
  /** As the card shows it, and as the handler gets it back. */
  proposal: Proposal;
  /** For a command. */
  runs?: Runnable;
  /** The host has corrected the model's command. */
  isMended?: boolean;
  /** Present when it may change something, and records are kept. */
  undo?: UndoReview;
  /** Files change while a card is open, so an approval has them looked at once more. */
  lookAgain?(isRedrawn: boolean): Promise<SecondLook>;
  /** Sure faults, with the facts that the model needs to mend them. */
  faults: string[];
  /** For a command, where the shell's facts are known. */
  rehearsable?: Rehearsable;
  /** For the card of what is no command, and has been tried already. */
  shows?: Pick<Card, 'place' | 'rehearsal'>;
  /** The one that this review takes into account. */
  rehearsal?: Rehearsal;
}

export interface Rehearsable {
  command: string;
  /** The user's words, if the command is meant to do all of them. Otherwise empty. */
  request: string;
  facts: ShellFacts;
  /** Why it must not be tried. */
  obstacle?: string;
  reviewWith(findings: Findings): Promise<Review>;
}

export interface Runnable {
  /** With the values behind any placeholders. */
  command: string;
  place: Place;
}

export interface SecondLook {
  /** False when the card no longer tells the truth. */
  holds: boolean;
  isRiskier?: boolean;
  undo?: UndoReview;
}

export interface Refusal {
  refusal: string;
}

export function reviewOther(proposal: Extract<Proposal, { kind: 'other' }>): Review {
  const risk = proposal.risk ?? 'change';
  const { place } = proposal;
  const typing = place && {
    mustAsk: true,
    shows: { place },
    notes: ['types a helper line there', ...firstVisitNotes(place)],
  };
  return { proposal, kind: 'other', risk, mustAsk: false, notes: [], warnings: [], faults: [], ...typing };
}

/** What is typed on another host beside what the card shows. The approval is the consent to it. */
export function firstVisitNotes({ remote, kind, host }: Place): string[] {
  const isNew = remote && kind === 'hookless' && !host;
  return isNew ? ['first adds a prompt hook for exit codes to that shell, in memory only'] : [];
}

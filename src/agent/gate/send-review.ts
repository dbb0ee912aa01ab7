import type { Proposal } from '../../core/approval.js';
import { OFFLINE_REASON } from '../../outbound/exit.js';
import type { TurnScope } from '../scope.js';
import type { Refusal, Review } from './review.js';

type SendProposal = Extract<Proposal, { kind: 'send' }>;

/** The card, and so the handler, gets the text with its secrets already swapped for placeholders. */
export function reviewSend(proposal: SendProposal, asksEveryTime: boolean, { exit }: TurnScope): Review | Refusal {
  if (exit.isOffline) return { refusal: OFFLINE_REASON };
  const { text, notes } = exit.prepare(proposal.text);
  return {
    proposal: { ...proposal, text },
    kind: 'send',
    risk: 'change',
    mustAsk: false,
    hasConsent: !asksEveryTime && exit.hasConsent(proposal.destination),
    notes,
    warnings: [],
    faults: [],
  };
}

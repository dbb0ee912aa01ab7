import type { Proposal } from '../../core/approval.js';
import { OFFLINE_REASON } from '../../outbound/outbound.js';
import type { TurnScope } from '../scope.js';
import type { Refusal, Review } from './review.js';

type SendProposal = Extract<Proposal, { kind: 'send' }>;

/** The card, and so the handler, gets the text with its secrets already swapped for placeholders. */
export function reviewSend(proposal: SendProposal, asksEveryTime: boolean, { outbound }: TurnScope): Review | Refusal {
  if (outbound.isOffline) return { refusal: OFFLINE_REASON };
  const { text, notes } = outbound.prepare(proposal.text);
  return {
    proposal: { ...proposal, text },
    kind: 'send',
    risk: 'change',
    mustAsk: false,
    hasConsent: !asksEveryTime && outbound.hasConsent(proposal.destination),
    notes,
    warnings: [],
    faults: [],
  };
}

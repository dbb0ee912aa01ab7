import type { Review } from './review.js';

/** `wasAsked` when its card waited for an answer. */
export type Approved = Review & { wasAsked: boolean };

/** What calls for another card. */
export interface RetryReason {
  /** Why, for the user. */
  setback?: string;
  /** What kept the command from being typed, where the setback tells of that. */
  hindrance?: string;
  copyHasFailed?: boolean;
  /** The files changed under the card. */
  isRedrawn?: boolean;
}

const REDRAWN = { isRedrawn: true, setback: 'Things changed while the card was open, so nothing was run yet.' };

/** Files may change while a card is open, or while an approval waits for another change (`isDisturbed`). */
export async function lookAgain(
  review: Approved,
  isRedrawn = false,
  isDisturbed = false,
): Promise<{ retry?: RetryReason; undo: Review['undo'] }> {
  const second = review.wasAsked || isDisturbed ? await review.lookAgain?.(isRedrawn) : undefined;
  if (!second) return { undo: review.undo };
  return { undo: second.undo, retry: second.isRiskier || (review.wasAsked && !second.holds) ? REDRAWN : undefined };
}

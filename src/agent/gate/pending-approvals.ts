import { type Answer, approves, type Card } from '../../core/approval.js';
import type { CopilotEvent } from '../../core/events.js';
import type { AnswerReceipt } from '../../core/session.js';
import { shortId } from '../../core/short-id.js';

/** Puts cards before the user, one at a time, and matches answers to them. */
export class PendingApprovals {
  private readonly emit: (event: CopilotEvent) => void;
  private open: { card: Card; settle(answer: Answer): void } | undefined;
  private line: Promise<unknown> = Promise.resolve();

  constructor(emit: (event: CopilotEvent) => void) {
    this.emit = emit;
  }

  /** A card with no choices is shown as approved. Rejects when the signal aborts first. */
  present(draft: Omit<Card, 'id'>, signal: AbortSignal): Promise<Answer> {
    // An id is never used again, so that a late answer cannot hit another card, even in a resumed conversation.
    const answered = this.line.then(() => this.show({ ...draft, id: `card_${shortId()}` }, signal));
    this.line = answered.catch(() => {});
    return answered;
  }

  get openCards(): Card[] {
    return this.open ? [this.open.card] : [];
  }

  answer(cardId: string, answer: Answer): AnswerReceipt {
    if (this.open?.card.id !== cardId) return 'stale';
    const { card, settle } = this.open;
    const isOffered = answer.choice === 'unanswered' || card.choices.includes(answer.choice);
    if (!isOffered || (card.risk === 'danger' && approves(answer.choice) && answer.typed !== 'yes')) return 'refused';
    settle(answer);
    return 'taken';
  }

  private show(card: Card, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const close = (choice: Answer['choice'] | 'withdrawn'): void => {
        this.open = undefined;
        signal.removeEventListener('abort', withdraw);
        this.emit({ type: 'answer', id: card.id, choice });
      };
      const withdraw = (): void => {
        close('withdrawn');
        reject(signal.reason);
      };
      const settle = (answer: Answer): void => {
        close(answer.choice);
        resolve(answer);
      };
      this.open = { card, settle };
      signal.addEventListener('abort', withdraw);
      this.emit({ type: 'proposal', card });
      if (card.choices.length === 0) this.open?.settle({ choice: 'approve' });
    });
  }
}

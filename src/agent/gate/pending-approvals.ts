import { type Answer, approves, type Card } from '../../core/approval.js';
import type { CardClosing, CopilotEvent } from '../../core/events.js';
import type { AnswerReceipt } from '../../core/session.js';
import { shortId } from '../../core/short-id.js';

/** What is still to come of a card that has opened. */
export interface Filling {
  /** Never rejects. A card that has `lapsed` counts as unanswered. */
  result: Promise<Pick<Card, 'notes' | 'rehearsal'> | 'lapsed'>;
  stop(): void;
}

/** Puts cards before the user, one at a time, and matches answers to them. */
export class PendingApprovals {
  private readonly emit: (event: CopilotEvent) => void;
  private open: { card: Card; settle(answer: Answer): void; filling?: Filling } | undefined;
  private line: Promise<unknown> = Promise.resolve();

  constructor(emit: (event: CopilotEvent) => void) {
    this.emit = emit;
  }

  /** A card with no choices is shown as approved. Rejects when the signal aborts first. */
  present(draft: Omit<Card, 'id'>, signal: AbortSignal, filling?: Filling): Promise<Answer> {
    // An id is never used again, so that a late answer cannot hit another card, even in a resumed conversation.
    const answered = this.line.then(() => this.show({ ...draft, id: `card_${shortId()}` }, signal, filling));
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

  keep(cardId: string): void {
    if (this.open?.card.id === cardId) this.open.filling?.stop();
  }

  private show(card: Card, signal: AbortSignal, filling?: Filling): Promise<Answer> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const close = (choice: CardClosing): void => {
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
      this.open = { card, settle, filling };
      signal.addEventListener('abort', withdraw);
      this.emit({ type: 'proposal', card });
      if (card.choices.length === 0) this.open?.settle({ choice: 'approve' });
      void filling?.result.then((result) => {
        if (this.open?.card.id !== card.id) return;
        if (result === 'lapsed') {
          close('lapsed');
          return resolve({ choice: 'unanswered' });
        }
        this.open.card = { ...card, ...result };
        this.emit({ type: 'card_update', card: this.open.card });
      });
    });
  }
}

import type { Answer, Card } from '../../core/approval.js';
import type { CopilotEvent } from '../../core/events.js';

/** Puts cards before the user, one at a time, and matches answers to them. */
export class CardDesk {
  private readonly emit: (event: CopilotEvent) => void;
  private count = 0;
  private open: { card: Card; settle(answer: Answer): void } | undefined;
  private line: Promise<unknown> = Promise.resolve();

  constructor(emit: (event: CopilotEvent) => void) {
    this.emit = emit;
  }

  /** A card with no choices is shown as approved. Rejects when the signal aborts first. */
  present(draft: Omit<Card, 'id'>, signal: AbortSignal): Promise<Answer> {
    const answered = this.line.then(() => this.show({ ...draft, id: `p${++this.count}` }, signal));
    this.line = answered.catch(() => {});
    return answered;
  }

  answer(cardId: string, answer: Answer): void {
    if (this.open?.card.id !== cardId) return;
    if (answer.choice === 'unanswered' || this.open.card.choices.includes(answer.choice)) this.open.settle(answer);
  }

  private show(card: Card, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const close = (choice: Answer['choice'] | 'withdrawn'): void => {
        this.open = undefined;
        signal.removeEventListener('abort', withdraw);
        // A surface may answer from within the proposal event, which the other listeners must see first.
        queueMicrotask(() => this.emit({ type: 'answer', id: card.id, choice }));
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

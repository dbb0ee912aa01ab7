import type { Card } from '../../core/approval.js';
import type { Session } from '../../core/session.js';
import type { Environment } from '../../core/shell.js';
import type { CardLook } from '../card/card-view.js';
import type { Terminal } from './terminal.js';

/** Asks about open cards on the terminal, one at a time. */
export class CardQueue {
  private readonly session: Session;
  private readonly terminal: Terminal;
  private readonly look: CardLook;
  private readonly environment: Environment;
  private readonly onReply: (reply: string) => void;
  private waiting: Card[] = [];
  private asking: { id: string; takeBack(): void } | undefined;

  constructor(
    session: Session,
    terminal: Terminal,
    look: CardLook,
    environment: Environment,
    onReply: (reply: string) => void,
  ) {
    this.session = session;
    this.terminal = terminal;
    this.look = look;
    this.environment = environment;
    this.onReply = onReply;
  }

  get isAsking(): boolean {
    return this.asking !== undefined;
  }

  add(card: Card): void {
    this.waiting.push(card);
    void this.askNext();
  }

  remove(id: string): void {
    this.waiting = this.waiting.filter((card) => card.id !== id);
    if (this.asking?.id === id) this.takeBack();
    if (this.waiting.length > 0) void this.askNext();
  }

  close(): void {
    this.waiting = [];
    this.takeBack();
  }

  private takeBack(): void {
    this.asking?.takeBack();
    this.asking = undefined;
  }

  private async askNext(): Promise<void> {
    const { askCard } = await import('./ask-card.js');
    const card = this.asking ? undefined : this.waiting.shift();
    if (!card) return;
    const takeBack = askCard(card, this.terminal, this.look, this.environment, ({ answer, reply }) => {
      this.asking = undefined;
      if (reply) this.onReply(reply);
      if (answer) this.session.answer(card.id, answer);
      else this.session.stop();
    });
    this.asking = { id: card.id, takeBack };
  }
}

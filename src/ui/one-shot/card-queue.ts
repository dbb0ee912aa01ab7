import type { Card } from '../../core/approval.js';
import type { Session } from '../../core/session.js';
import type { Environment } from '../../core/shell.js';
import type { CardLook } from '../card/card-view.js';
import type { Question } from './ask-card.js';
import type { CardEnding } from './card-prompt.js';
import type { Terminal } from './terminal.js';

/** Asks about open cards on the terminal, one at a time. */
export class CardQueue {
  private readonly session: Session;
  private readonly terminal: Terminal;
  private readonly look: CardLook;
  private readonly environment: Environment;
  private readonly onReply: (reply: string) => void;
  private waiting: Card[] = [];
  private asking: ({ id: string } & Question) | undefined;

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

  fill(card: Card): void {
    this.waiting = this.waiting.map((other) => (other.id === card.id ? card : other));
    if (this.asking?.id === card.id) this.asking.fill(card);
  }

  remove(id: string, hasLapsed: boolean): void {
    this.waiting = this.waiting.filter((card) => card.id !== id);
    if (this.asking?.id === id) this.takeBack(hasLapsed);
    if (this.waiting.length > 0) void this.askNext();
  }

  close(): void {
    this.waiting = [];
    this.takeBack();
  }

  private takeBack(hasLapsed = false): void {
    this.asking?.takeBack(hasLapsed);
    this.asking = undefined;
  }

  private async askNext(): Promise<void> {
    const askCard = this.look.isPlain
      ? (await import('../plain/ask-card.js')).askCardInLines
      : (await import('./ask-card.js')).askCard;
    const card = this.asking ? undefined : this.waiting.shift();
    if (!card) return;
    const onEnd = ({ answer, reply }: CardEnding): void => {
      this.asking = undefined;
      if (reply) this.onReply(reply);
      if (answer) this.session.answer(card.id, answer);
      else this.session.stop();
    };
    const onEditing = (): void => this.session.keepCard(card.id);
    this.asking = { id: card.id, ...askCard(card, this.terminal, this.look, this.environment, { onEnd, onEditing }) };
  }
}

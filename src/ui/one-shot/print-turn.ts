import type { Writable } from 'node:stream';
import { WriteStream } from 'node:tty';
import type { Card } from '../../core/approval.js';
import type { CopilotEvent } from '../../core/events.js';
import type { Session } from '../../core/session.js';
import type { Environment } from '../../core/shell.js';
import type { CardLook } from '../card/card-view.js';
import { type Theme, type ThemeName, themeFor } from '../text/theme.js';
import { CardQueue } from './card-queue.js';
import { jsonLine } from './json-events.js';
import { PlainPrinter } from './plain-printer.js';
import type { Terminal } from './terminal.js';

export interface PrinterOptions {
  json: boolean;
  /** No card or result will follow a call, so the call itself is shown. */
  dryRun?: boolean;
  stdout: Writable;
  stderr: Writable;
  /** Where cards are asked. Without it they go unanswered. */
  terminal?: Terminal;
  environment: Environment;
  theme?: ThemeName;
  bareLetters?: boolean;
  /** Nothing is coloured or drawn again. */
  isPlain?: boolean;
  /** Gains each reply that declined a card. The caller takes them out, and gives them to the model. */
  replies?: string[];
}

/** Prints a turn and answers its cards. Returns the function that ends this and restores the terminal. */
export function attachPrinter(session: Session, options: PrinterOptions): () => void {
  const { json, stdout, stderr, terminal, environment, theme, bareLetters, isPlain, replies } = options;
  const lookOn = (stream: Writable): CardLook => {
    let made: Theme | undefined;
    return {
      // Made on first use, which is after the request has gone.
      get theme() {
        made ??= themeFor(environment, stream instanceof WriteStream && !isPlain, theme);
        return made;
      },
      home: environment.HOME,
      bareLetters,
      isPlain,
    };
  };
  const plain = new PlainPrinter(stdout, stderr, lookOn(stderr));
  const onReply = (reply: string): void => void replies?.push(reply);
  const cards = terminal && new CardQueue(session, terminal, lookOn(terminal.output), environment, onReply);
  const unprinted: CopilotEvent[] = [];
  let done = false;

  function print(event: CopilotEvent): void {
    if (!json) plain.print(event);
    else if (!done) stdout.write(jsonLine(event));
    if (event.type === 'tool_call' && options.dryRun && !json) plain.showCall(event.call);
    if (event.type === 'proposal') present(event.card);
    done ||= event.type === 'done';
  }

  function present(card: Card): void {
    if (card.choices.length === 0) {
      if (!json) plain.showCard(card);
    } else if (cards) {
      cards.add(card);
    } else {
      plain.showCard(card);
      session.answer(card.id, { choice: 'unanswered' });
    }
  }

  const unsubscribe = session.subscribe(({ event }) => {
    if (event.type === 'card_update') cards?.fill(event.card);
    if (event.type === 'answer') cards?.remove(event.id, event.choice === 'lapsed');
    if (event.type === 'done') cards?.close();
    // A reply makes another turn, and only the last one ends the output.
    if (event.type === 'done' && event.reason !== 'interrupted' && replies?.length) return;
    unprinted.push(event);
    // Anything printed now would land in the middle of the open card.
    if (!cards?.isAsking) unprinted.splice(0).forEach(print);
  }, 0);
  return () => {
    unsubscribe();
    cards?.close();
    plain.endReply(true);
  };
}

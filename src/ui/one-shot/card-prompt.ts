import type { Answer, Card } from '../../core/approval.js';
import { CardDialog, type CardOutcome } from '../card/card-dialog.js';
import type { CardLook } from '../card/card-view.js';
import { editField, type TextField } from '../card/text-field.js';
import type { Key } from '../screen/keyboard.js';
import { aroundCursor, exactRows } from '../text/exact-rows.js';

export interface CardEnding {
  /** Absent when the user interrupted. */
  answer?: Answer;
  /** What the user wrote in place of an answer. */
  reply?: string;
}

/** `outside` is a text to edit in $EDITOR. */
export type PromptOutcome = CardEnding | { outside: string } | undefined;

const EMPTY: TextField = { text: '', cursor: 0 };
const MAX_REPLY_ROWS = 4;

/** A card with a line for a reply below it, where there is no pane. It is told the time, and does no I/O. */
export class CardPrompt {
  readonly dialog: CardDialog;
  private readonly look: CardLook;
  private line = EMPTY;

  constructor(card: Card, look: CardLook) {
    this.dialog = new CardDialog(card, look);
    this.look = look;
  }

  press(key: Key, now: number): PromptOutcome {
    const { dialog } = this;
    const hasText = this.line.text !== '';
    if (key.name === 'ctrl+c') return {};
    if (key.name === 'ctrl+d' && !dialog.isEditing && !hasText) return { answer: { choice: 'decline' } };
    const outcome = dialog.press(key, hasText, now);
    if (outcome.to !== 'editor') return outcomeOf(outcome);
    // What was typed ahead was meant for the shell, and may be a password.
    if (!dialog.isNoticed) return undefined;
    this.line = editField(this.line, { name: 'paste', bytes: '', text: outcome.before });
    if (key.name === 'enter') return this.submit();
    if (key.name !== 'tab') this.line = editField(this.line, key);
    return undefined;
  }

  wake(now: number): PromptOutcome {
    return outcomeOf(this.dialog.wake(now));
  }

  render(width: number, height: number): string[] {
    const { dialog, line } = this;
    const { theme } = this.look;
    const hasText = line.text !== '';
    const { text, cursor } = hasText ? line : { text: dialog.held, cursor: dialog.held.length };
    const rows = exactRows(text, { width, theme, gutters: [` ${theme.cyan('›')} `, '   '], cursor });
    const reply = aroundCursor(rows, MAX_REPLY_ROWS);
    const card = dialog.render(width, height - reply.length, hasText);
    return dialog.isNoticed && !dialog.isEditing ? [...card, ...reply] : card;
  }

  private submit(): PromptOutcome {
    const reply = this.line.text.trim();
    this.line = EMPTY;
    if (!reply) return undefined;
    const outcome = this.dialog.submit(reply);
    return outcome ? outcomeOf(outcome) : { answer: { choice: 'decline' }, reply };
  }
}

function outcomeOf(outcome: CardOutcome): PromptOutcome {
  if (outcome.to === 'outside') return { outside: outcome.text };
  return outcome.answer && { answer: outcome.answer };
}

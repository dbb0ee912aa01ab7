import type { Answer, Card } from '../../core/approval.js';
import { messageOf } from '../../core/failure.js';
import { oneLine } from '../../text/columns.js';
import { editedTo } from '../card/card-dialog.js';
import { type Approval, isApproval, offersOf, promptQuestionRows } from '../card/card-keys.js';
import { bodyRows, type CardLook, headerRows, itemsOf, rehearsalRows } from '../card/card-view.js';
import type { CardEnding } from '../one-shot/card-prompt.js';
import { type EditFile, editText } from '../screen/external-editor.js';
import type { Line } from './line-reader.js';

export interface LineCardHost {
  say(rows: string[]): void;
  /** Prints the mark after which the user types. */
  prompt(): void;
  editFile: EditFile;
  onEditing(): void;
  onEnd(ending: CardEnding): void;
}

export const UNWRAPPED = Number.POSITIVE_INFINITY;
/** The question follows the card by this much, and only a line that was begun after it answers. */
const PAUSE_MS = 300;
const LEAVING_OUT = /^without ((?:\d+(?:-\d+)?[\s,]*)+)$/;

/** A card as lines that are printed once, and answered by a line. */
export class LineCard {
  card: Card;
  private readonly look: CardLook;
  private readonly host: LineCardHost;
  private timer: NodeJS.Timeout | undefined;
  private askedAt = Number.POSITIVE_INFINITY;
  private isEditing = false;
  private isOpen = true;
  /** How a `danger` card will run, once it has its `yes`. */
  private manner: Approval = 'approve';

  constructor(card: Card, look: CardLook, host: LineCardHost) {
    this.card = card;
    this.look = look;
    this.host = host;
    const items = itemsOf(card).map((item, at) => ` ${at + 1}. ${oneLine(item)}`);
    host.say([...headerRows(card, UNWRAPPED, look), ...this.body(false), ...items]);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.askedAt = performance.now();
      this.ask();
    }, PAUSE_MS);
  }

  get isAsked(): boolean {
    return this.timer === undefined;
  }

  /** A new command may start with a slash. */
  get takesAnyLine(): boolean {
    return this.isEditing;
  }

  /** The same card, with its rehearsal. */
  fill(card: Card): void {
    const before = new Set(this.body(false));
    this.card = card;
    const news = this.body(false).filter((row) => !before.has(row));
    if (news.length === 0) return;
    this.host.say(news);
    if (!this.timer) this.host.prompt();
  }

  ask(): void {
    if (this.timer || !this.isOpen) return;
    const { card, look, manner } = this;
    const offers = offersOf(card).map(({ key, label, action }) => {
      if (action === 'approve' && card.risk === 'danger') return `yes: ${label}`;
      return `${key}: ${action === 'allow_conversation' || action === 'allow_project' ? `allow in ${label}` : label}`;
    });
    const without = itemsOf(card).length > 0 ? ['"without 2 4-6": all but those'] : [];
    const chosen = manner === 'approve' ? undefined : offersOf(card).find(({ action }) => action === manner);
    const question = chosen ? `Type yes for: ${chosen.label}.` : `Answer ${[...offers, ...without].join(', ')}.`;
    if (!this.isEditing) this.host.say([...promptQuestionRows(card, UNWRAPPED, look.theme), question]);
    this.host.prompt();
  }

  close(): void {
    this.isOpen = false;
    clearTimeout(this.timer);
  }

  wasTypedAhead({ begunAt }: Line): boolean {
    return begunAt < this.askedAt;
  }

  take(line: Line): void {
    const { card, host } = this;
    const word = line.text.trim().toLowerCase();
    if (this.isEditing) return void this.endEdit(line.text);
    const key = word === 'yes' || word === 'no' ? word[0] : word;
    const leftOut = this.leftOutBy(word);
    const action = leftOut ? 'approve' : offersOf(card).find((offer) => offer.key === key)?.action;
    if (!action && word.length > 1) host.onEnd({ answer: { choice: 'decline' }, reply: line.text.trim() });
    else if (!action) this.ask();
    else if (this.wasTypedAhead(line)) this.askAgain('That was typed before the question, so it does not count.');
    else if (action === 'view') this.askAgain(...this.body(true));
    else if (action === 'edit') this.startEdit();
    else if (!isApproval(action)) host.onEnd({ answer: { choice: action } });
    else if (leftOut?.some((at) => at < 0 || at >= itemsOf(card).length))
      this.askAgain(`The items are numbered from 1 to ${itemsOf(card).length}.`);
    else this.approve(action, word, leftOut);
  }

  private approve(choice: Approval, word: string, leftOut: number[] | undefined): void {
    if (this.card.risk !== 'danger') {
      this.host.onEnd({ answer: leftOut ? { choice: 'approve', leftOut } : { choice } });
    } else if (word === 'yes') this.host.onEnd({ answer: { choice: this.manner, typed: 'yes' } });
    else {
      this.manner = choice;
      this.askAgain('This is rated danger, so it takes the whole word yes.');
    }
  }

  private askAgain(...rows: string[]): void {
    this.host.say(rows);
    this.ask();
  }

  private body(whole: boolean): string[] {
    const { card, look } = this;
    return [...bodyRows(card, UNWRAPPED, look, whole), ...(whole ? [] : rehearsalRows(card, UNWRAPPED, look).rows)];
  }

  private leftOutBy(word: string): number[] | undefined {
    const { length } = itemsOf(this.card);
    const ranges = length > 0 ? LEAVING_OUT.exec(word)?.[1]?.match(/\d+(?:-\d+)?/g) : undefined;
    const indexes = ranges?.flatMap((range) => {
      const [first = 0, last = first] = range.split('-').map(Number);
      return last < first || last > length ? -1 : Array.from({ length: last - first + 1 }, (_, at) => first - 1 + at);
    });
    return indexes && [...new Set(indexes)].sort((a, b) => a - b);
  }

  private startEdit(): void {
    this.isEditing = true;
    this.host.onEditing();
    this.askAgain('Type the whole new text. An empty line keeps the old one, and e opens it in your editor.');
  }

  private async endEdit(typed: string): Promise<void> {
    const { proposal } = this.card;
    const old = proposal.kind === 'command' ? proposal.command : proposal.kind === 'send' ? proposal.text : '';
    let answer: Answer | undefined;
    try {
      answer = editedTo(typed.trim() === 'e' ? await editText(old, this.host.editFile) : typed);
    } catch (error) {
      this.host.say([oneLine(messageOf(error))]);
    }
    this.isEditing = false;
    if (answer && this.isOpen) this.host.onEnd({ answer });
    else this.ask();
  }
}

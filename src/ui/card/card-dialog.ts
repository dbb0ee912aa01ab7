import { stripVTControlCharacters } from 'node:util';
import type { Answer, Card } from '../../core/approval.js';
import { paragraph } from '../../text/columns.js';
import { asksForEditor, type Key } from '../screen/keyboard.js';
import { aroundCursor, CURSOR } from '../text/exact-rows.js';
import { AnswerReader } from './answer-reader.js';
import {
  type Approval,
  isApproval,
  keyHint,
  keyRows,
  LASTING_CONSENTS,
  type Offer,
  offerHints,
  offersOf,
  promptQuestionRows,
  withAllowKeys,
} from './card-keys.js';
import { bodyRows, type CardLook, fieldRows, headerRows, itemsOf, rehearsalRows } from './card-view.js';
import { ItemList } from './item-list.js';
import { Pager } from './pager.js';
import { editField, type TextField } from './text-field.js';

export type CardOutcome =
  | { to: 'card'; answer?: Answer }
  /** The text is to be edited in $EDITOR. If that fails, the card has it in its own field. */
  | { to: 'outside'; text: string };

/** `before` is text that the card had taken for the start of an answer, and now gives back. */
export type KeyOutcome = CardOutcome | { to: 'editor'; before: string };

const TAKEN: CardOutcome = { to: 'card' };
const DECLINED: CardOutcome = { to: 'card', answer: { choice: 'decline' } };
const MIN_WIDTH = 20;
/** One item, and the count below it. */
const MIN_LIST_ROWS = 2;
/** Of the card's own text, while it leaves room for an answer. */
const MIN_SHARED_ROWS = 2;
/** A text to send that is longer than this is edited in $EDITOR. */
const MAX_IN_PLACE = { characters: 400, lines: 4 };

const SCROLLS = new Map<string, [number, 'rows' | 'pages']>([
  ['space', [1, 'pages']],
  ['pageDown', [1, 'pages']],
  ['pageUp', [-1, 'pages']],
  ['down', [1, 'rows']],
  ['up', [-1, 'rows']],
]);

/** An edit that leaves nothing is no answer. */
export function editedTo(text: string): Answer | undefined {
  return text.trim() ? { choice: 'edit', text } : undefined;
}

/** An open card: what it shows, and what each answer does. It is told the time, and does no I/O. */
export class CardDialog {
  card: Card;
  private readonly look: CardLook;
  private readonly offers: Offer[];
  private readonly reader: AnswerReader;
  private readonly pager = new Pager();
  private readonly list: ItemList | undefined;
  /** The card had been shown to its end when the last key came. */
  private wasRead = false;
  /** The last text sent was an answer that had not been typed at this card. */
  private ignoredAnswer = false;
  /** How a `danger` card will run, once it has its `yes`. */
  private manner: Approval = 'approve';
  private field: TextField | undefined;
  private previousInField = '';
  private viewingWhole = false;
  private sharesPane = false;
  private body: { width: number; rows: string[] } | undefined;

  constructor(card: Card, look: CardLook) {
    const items = itemsOf(card);
    const needsEnter = ({ action }: Offer): boolean =>
      look.bareLetters === false || action in LASTING_CONSENTS || (action === 'approve' && card.risk === 'danger');
    this.card = card;
    this.look = look;
    this.list = items.length > 0 ? new ItemList(items) : undefined;
    this.offers = offersOf(card);
    this.reader = new AnswerReader(
      this.offers.map(({ key }) => key),
      this.offers.filter((offer) => !needsEnter(offer)).map(({ key }) => key),
    );
  }

  get leftOut(): number[] {
    return this.list?.leftOut ?? [];
  }

  get isEditing(): boolean {
    return this.field !== undefined;
  }

  get isNoticed(): boolean {
    return this.reader.isNoticed;
  }

  /** What may still become an answer. The caller shows it on its own line, if that is empty. */
  get held(): string {
    return this.reader.held;
  }

  get wakeAt(): number | undefined {
    return this.reader.wakeAt;
  }

  /** The same card, with its rehearsal. What has been read or typed stays so. */
  fill(card: Card): void {
    this.card = card;
    this.body = undefined;
  }

  /** Something has been said above the card, which would push it out of a low pane. */
  makeRoom(): void {
    this.sharesPane = true;
  }

  hasKeys(editorHasText: boolean): boolean {
    return this.reader.hasKeys(editorHasText);
  }

  /** To be called when what `render` gave is on the screen. */
  drawn(now: number): void {
    this.reader.drawn(now);
  }

  lookedAway(): void {
    this.reader.lookedAway();
    this.manner = 'approve';
  }

  /** To be called at `wakeAt`. */
  wake(now: number): CardOutcome {
    const letter = this.reader.wake(now);
    return letter ? this.answer(letter) : TAKEN;
  }

  /** For a key that is not the card's. Returns what was held, which is text after all. */
  passBy(now: number): string {
    this.reader.noteKey(now);
    return this.held && this.reader.release();
  }

  press(key: Key, editorHasText: boolean, now: number): KeyOutcome {
    const { reader } = this;
    this.wasRead = this.pager.hasShownAll;
    this.ignoredAnswer = false;
    if (this.field) return this.pressInField(this.field, key);
    if (key.name === 'escape') return DECLINED;
    if (!reader.held && reader.isFor(key, editorHasText) && this.move(key.name)) return TAKEN;
    const reading = reader.read(key, editorHasText, now);
    if (reading.is === 'held') return TAKEN;
    if (reading.is === 'answer') return this.answer(reading.word);
    // The letter that chose the manner may have begun this text, so a `yes` that comes of it is in doubt.
    if (this.manner !== 'approve') reader.vouchesForEditor = false;
    this.manner = 'approve';
    return { to: 'editor', before: reading.before };
  }

  isAnswer(text: string): boolean {
    return this.reader.wordIn(text) !== undefined;
  }

  /** Takes the text that the editor has sent, if it is an answer. Undefined for a reply. */
  submit(text: string): CardOutcome | undefined {
    const word = this.reader.wordIn(text);
    if (word === undefined) return undefined;
    if (this.reader.vouchesForEditor) return this.answer(word);
    this.ignoredAnswer = true;
    return TAKEN;
  }

  render(width: number, wholeHeight: number, editorHasText: boolean): string[] {
    const { theme } = this.look;
    const header = headerRows(this.card, width, this.look);
    if (this.field) return this.renderField(this.field, header, width, wholeHeight);

    const body = this.bodyAt(width);
    const footer = (isRead: boolean, paging: string[], offersToAllow = false): string[] =>
      this.footer(width, isRead, paging, editorHasText, offersToAllow);
    const more = this.list ? 'pgdn' : 'space';
    const paging = (position: string): string[] => [keyHint(more, `more ${theme.dim(position)}`, theme)];
    const widestPaging = paging(`${body.length}-${body.length} of ${body.length}`);
    const fixed = header.length + (this.list ? MIN_LIST_ROWS : 0);
    const least = fixed + Math.min(body.length, MIN_SHARED_ROWS) + footer(true, widestPaging).length;
    const isShared = this.sharesPane && !this.viewingWhole;
    const height = isShared ? Math.min(wholeHeight, Math.max(least, Math.ceil(wholeHeight / 2))) : wholeHeight;
    const spare = height - fixed;
    const fits = body.length + footer(true, []).length <= spare;
    const room = fits ? body.length : spare - footer(true, widestPaging).length;
    if (width < MIN_WIDTH || (!fits && room < 1)) {
      return paragraph('Enlarge the pane to see the card. Esc declines it.', width, ' ', theme.yellow);
    }
    const above = [...header, ...this.pager.show(body, room)];
    const hints = fits ? [] : paging(this.pager.position);
    const roomAbove = (rows: string[]): number => height - above.length - rows.length;
    const isRead = this.pager.hasShownAll;
    // The keys that allow a command take only a row that is spare. They work without it.
    const offersToAllow = isRead && roomAbove(footer(isRead, hints, true)) >= 0;
    const below = footer(isRead, hints, offersToAllow);
    if (this.list) return [...above, ...this.list.render(width, roomAbove(below), theme), ...below];
    if (this.viewingWhole) return [...above, ...below];
    // A rehearsal takes only the rows that are spare, so it never stands between the user and the answer.
    const facts = rehearsalRows(this.card, width, this.look, roomAbove(below));
    const withView = footer(isRead, [...hints, keyHint('v', 'view all', theme)], offersToAllow);
    if (facts.isWhole || roomAbove(withView) < 0) return [...above, ...facts.rows, ...below];
    return [...above, ...rehearsalRows(this.card, width, this.look, roomAbove(withView)).rows, ...withView];
  }

  /** With a list, only Page Up and Page Down scroll the text above it. */
  private move(name: string): boolean {
    const scroll = SCROLLS.get(name);
    if (!scroll || !this.pager.isPaged || (this.list && !name.startsWith('page')))
      return this.list?.press(name) ?? false;
    this.pager.scroll(...scroll);
    return true;
  }

  /** `word` is as in a `Reading`. */
  private answer(word: string): CardOutcome {
    const action = this.offers.find(({ key }) => key === (word[0] ?? 'y'))?.action;
    if (action === undefined) return TAKEN;
    if (action === 'edit') return this.startEditing();
    if (action === 'view') this.toggleView();
    else if (!isApproval(action)) return { to: 'card', answer: { choice: action } };
    else if (this.card.risk !== 'danger') return this.approve(action);
    else if (word === 'yes') return this.approve(this.manner);
    else if (action !== 'approve') this.manner = this.manner === action ? 'approve' : action;
    return TAKEN;
  }

  private approve(choice: Approval): CardOutcome {
    if (!this.wasRead) return TAKEN;
    const { leftOut } = this;
    const answer = choice === 'approve' && leftOut.length > 0 ? { choice, leftOut } : { choice };
    return { to: 'card', answer: this.card.risk === 'danger' ? { ...answer, typed: 'yes' } : answer };
  }

  private toggleView(): void {
    this.viewingWhole = !this.viewingWhole;
    this.body = undefined;
  }

  private startEditing(): CardOutcome {
    const { proposal } = this.card;
    if (proposal.kind !== 'command' && proposal.kind !== 'send') return TAKEN;
    const text = proposal.kind === 'command' ? proposal.command : proposal.text;
    this.field = { text, cursor: text.length };
    const isLong = text.length > MAX_IN_PLACE.characters || text.split('\n').length > MAX_IN_PLACE.lines;
    return proposal.kind === 'send' && isLong ? { to: 'outside', text } : TAKEN;
  }

  private pressInField(field: TextField, key: Key): CardOutcome {
    const previous = this.previousInField;
    this.previousInField = key.name;
    if (asksForEditor(key.name, previous)) return { to: 'outside', text: field.text };
    if (key.name === 'enter') return { to: 'card', answer: editedTo(field.text) };
    this.field = key.name === 'escape' ? undefined : editField(field, key);
    return TAKEN;
  }

  private bodyAt(width: number): string[] {
    if (this.body?.width !== width) {
      this.body = { width, rows: bodyRows(this.card, width, this.look, this.viewingWhole) };
      this.pager.rewind();
    }
    return this.body.rows;
  }

  private footer(
    width: number,
    isRead: boolean,
    paging: string[],
    editorHasText: boolean,
    offersToAllow: boolean,
  ): string[] {
    const { theme } = this.look;
    const hasKeys = this.hasKeys(editorHasText);
    const { held } = this;
    const action = this.offers.find(({ key }) => key === held)?.action;
    const question = action && isApproval(action) && isRead && this.card.risk !== 'danger' && LASTING_CONSENTS[action];
    if (question) {
      const hints = [keyHint('enter', 'yes', theme), keyHint('backspace', 'back', theme)];
      return [...paragraph(question, width, theme.yellow.bold(' ? '), theme.yellow), ...keyRows(hints, width)];
    }
    const ticking = this.list ? [keyHint('space', 'leave out', theme), keyHint('← →', 'none, all', theme)] : [];
    const offers = offerHints(this.card, this.manner, isRead, theme);
    const thenEnter = this.look.bareLetters === false ? [theme.dim('(then enter)')] : [];
    const hints = [...offers, ...ticking, ...paging];
    const keys = offersToAllow
      ? withAllowKeys(hints, thenEnter, this.card, width, theme)
      : keyRows([...hints, ...thenEnter], width);
    const ignored = 'That was typed ahead or pasted. Answer again.';
    return [
      ...promptQuestionRows(this.card, width, theme),
      ...(this.ignoredAnswer ? paragraph(ignored, width, theme.yellow.bold(' ? '), theme.yellow) : []),
      ...(hasKeys ? keys : keys.map((row) => theme.dim(stripVTControlCharacters(row)))),
      ...(held && editorHasText ? [` ${theme.cyan('›')} ${held}${CURSOR}`] : []),
    ];
  }

  private renderField(field: TextField, header: string[], width: number, height: number): string[] {
    const { theme } = this.look;
    const hints = [
      keyHint('enter', 'done', theme),
      keyHint('esc', 'back', theme),
      keyHint('ctrl-j', 'new line', theme),
      keyHint('ctrl-g', '$EDITOR', theme),
    ];
    const footer = keyRows(hints, width);
    const rows = fieldRows(this.card, field, width, theme);
    const room = Math.max(1, height - header.length - footer.length);
    return [...header, ...aroundCursor(rows, room), ...footer];
  }
}

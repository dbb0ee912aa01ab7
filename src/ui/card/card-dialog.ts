import { stripVTControlCharacters } from 'node:util';
import type { Answer, Card } from '../../core/approval.js';
import { asksForEditor, type Key } from '../screen/keyboard.js';
import { paragraph } from '../text/columns.js';
import { CURSOR } from '../text/exact-rows.js';
import {
  type Approval,
  isApproval,
  keyHint,
  keyRows,
  LASTING_CONSENTS,
  offerHints,
  offersOf,
  promptQuestionRows,
} from './card-keys.js';
import { bodyRows, type CardLook, fieldRows, headerRows, itemsOf } from './card-view.js';
import { ItemList } from './item-list.js';
import { Pager } from './pager.js';
import { editField, type TextField } from './text-field.js';

export type KeyOutcome =
  | { to: 'card'; answer?: Answer }
  /** `before` is text that the card had taken for the start of an answer, and now gives back. */
  | { to: 'editor'; before: string }
  /** The text is to be edited in $EDITOR. If that fails, the card has it in its own field. */
  | { to: 'outside'; text: string };

const TAKEN: KeyOutcome = { to: 'card' };
const CONFIRMATION = 'yes';
const MIN_WIDTH = 20;
/** One item, and the count below it. */
const MIN_LIST_ROWS = 2;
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

/** An open card: decides which keys are its own and what they answer. It has no clock and does no I/O. */
export class CardDialog {
  readonly card: Card;
  private readonly look: CardLook;
  private readonly pager = new Pager();
  private readonly list: ItemList | undefined;
  /** The keyboard has been quiet at some time since the card was drawn. */
  private noticed = false;
  /** No key has gone to the editor since the keyboard was last quiet. */
  private calm = false;
  /** Tab has moved the keys here, although the editor holds text. */
  private tabbed = false;
  private typed = '';
  private manner: Approval = 'approve';
  private field: TextField | undefined;
  private previousInField = '';
  private viewingWhole = false;
  private body: { width: number; rows: string[] } | undefined;

  constructor(card: Card, look: CardLook) {
    this.card = card;
    this.look = look;
    const items = itemsOf(card);
    this.list = items.length > 0 ? new ItemList(items) : undefined;
  }

  get leftOut(): number[] {
    return this.list?.leftOut ?? [];
  }

  /** To be called when no key has come for 300 ms since the card was drawn. */
  keyboardIsQuiet(): void {
    this.noticed = true;
    this.calm = true;
  }

  /** The keys have been elsewhere, so the next ones are type-ahead again. */
  lookedAway(): void {
    this.noticed = false;
    this.giveToEditor();
  }

  hasKeys(editorHasText: boolean): boolean {
    return this.tabbed ? this.noticed : this.calm && !editorHasText;
  }

  get isEditing(): boolean {
    return this.field !== undefined;
  }

  press(key: Key, editorHasText: boolean): KeyOutcome {
    if (this.field) return this.pressInField(this.field, key);
    if (key.name === 'escape') return { to: 'card', answer: { choice: 'decline' } };
    if (key.name === 'tab' && !key.burst) {
      this.tabbed = editorHasText && !this.tabbed;
      return TAKEN;
    }
    return (this.hasKeys(editorHasText) && this.pressOnCard(key)) || this.giveToEditor();
  }

  render(width: number, height: number, editorHasText: boolean): string[] {
    const { theme } = this.look;
    const header = headerRows(this.card, width, this.look);
    if (this.field) return this.renderField(this.field, header, width, height);

    const body = this.bodyAt(width);
    const footer = (isRead: boolean, paging: string[]): string[] => this.footer(width, isRead, paging, editorHasText);
    const more = this.list ? 'pgdn' : 'space';
    const paging = (position: string): string[] => [keyHint(more, `more ${theme.dim(position)}`, theme)];
    const spare = height - header.length - (this.list ? MIN_LIST_ROWS : 0);
    const fits = body.length + footer(true, []).length <= spare;
    const widestPaging = paging(`${body.length}-${body.length} of ${body.length}`);
    const room = fits ? body.length : spare - footer(true, widestPaging).length;
    if (width < MIN_WIDTH || (!fits && room < 1)) {
      return paragraph('Enlarge the pane to see the card. Esc declines it.', width, ' ', theme.yellow);
    }
    const above = [...header, ...this.pager.show(body, room)];
    const below = footer(this.pager.hasShownAll, fits ? [] : paging(this.pager.position));
    return [...above, ...(this.list?.render(width, height - above.length - below.length, theme) ?? []), ...below];
  }

  /** With a list, only Page Up and Page Down scroll the text above it. */
  private move(name: string): boolean {
    const scroll = SCROLLS.get(name);
    if (!scroll || !this.pager.isPaged || (this.list && !name.startsWith('page')))
      return this.list?.press(name) ?? false;
    this.pager.scroll(...scroll);
    return true;
  }

  private answerOf(choice: Approval): Answer {
    const { leftOut } = this;
    return choice === 'approve' && leftOut.length > 0 ? { choice, leftOut } : { choice };
  }

  private giveToEditor(): KeyOutcome {
    const before = this.typed;
    this.typed = '';
    this.manner = 'approve';
    this.calm = false;
    this.tabbed = false;
    return { to: 'editor', before };
  }

  private pressOnCard(key: Key): KeyOutcome | undefined {
    if (key.name === 'paste') return undefined;
    if (this.card.risk === 'danger' && (this.typed || key.text === 'y')) return this.confirm(key);
    if (key.burst) return undefined;
    if (this.typed) return this.confirmLasting(key);
    if (this.move(key.name)) return TAKEN;
    const pressed = key.name === 'enter' ? 'y' : key.text;
    const action = offersOf(this.card).find((offer) => offer.key === pressed)?.action;
    if (action === undefined) return undefined;
    if (action === 'edit') return this.startEditing();
    if (action === 'view') this.toggleView();
    else if (!isApproval(action)) return { to: 'card', answer: { choice: action } };
    else if (this.card.risk === 'danger') this.chooseManner(key, action);
    else if (this.pager.hasShownAll) return this.approve(key, action);
    return TAKEN;
  }

  private approve(key: Key, choice: Approval): KeyOutcome {
    if (!LASTING_CONSENTS[choice]) return { to: 'card', answer: this.answerOf(choice) };
    this.typed = key.text;
    this.manner = choice;
    return TAKEN;
  }

  private confirmLasting(key: Key): KeyOutcome | undefined {
    if (key.name === 'enter' || key.text === 'y') return { to: 'card', answer: { choice: this.manner } };
    if (key.name !== 'backspace') return undefined;
    this.typed = '';
    return TAKEN;
  }

  private chooseManner(key: Key, manner: Approval): void {
    if (key.name !== 'enter') this.manner = this.manner === manner ? 'approve' : manner;
  }

  /** A slow link can deliver the word in one piece, so a burst counts here when it holds nothing else. */
  private confirm(key: Key): KeyOutcome | undefined {
    if (key.burst && !`${CONFIRMATION}\r`.includes(key.burst)) return undefined;
    if (key.name === 'enter') {
      const confirmed = this.typed === CONFIRMATION && this.card.choices.includes(this.manner);
      this.typed = '';
      return confirmed && this.pager.hasShownAll ? { to: 'card', answer: this.answerOf(this.manner) } : TAKEN;
    }
    if (key.name === 'backspace') this.typed = this.typed.slice(0, -1);
    else if (key.text && CONFIRMATION.startsWith(this.typed + key.text)) this.typed += key.text;
    else return undefined;
    return TAKEN;
  }

  private toggleView(): void {
    this.viewingWhole = !this.viewingWhole;
    this.body = undefined;
  }

  private startEditing(): KeyOutcome {
    const { proposal } = this.card;
    if (proposal.kind !== 'command' && proposal.kind !== 'send') return TAKEN;
    const text = proposal.kind === 'command' ? proposal.command : proposal.text;
    this.field = { text, cursor: text.length };
    const isLong = text.length > MAX_IN_PLACE.characters || text.split('\n').length > MAX_IN_PLACE.lines;
    return proposal.kind === 'send' && isLong ? { to: 'outside', text } : TAKEN;
  }

  private pressInField(field: TextField, key: Key): KeyOutcome {
    const previous = this.previousInField;
    this.previousInField = key.name;
    if (asksForEditor(key.name, previous)) return { to: 'outside', text: field.text };
    if (key.name === 'enter') return { to: 'card', answer: editedTo(field.text) };
    this.field = key.name === 'escape' ? undefined : editField(field, key);
    return TAKEN;
  }

  private bodyAt(width: number): string[] {
    if (this.body?.width !== width) {
      this.body = { width, rows: bodyRows(this.card, width, this.look.theme, this.viewingWhole) };
      this.pager.rewind();
    }
    return this.body.rows;
  }

  private footer(width: number, isRead: boolean, paging: string[], editorHasText: boolean): string[] {
    const { theme } = this.look;
    const hasKeys = this.hasKeys(editorHasText);
    const question = this.typed && this.card.risk !== 'danger' && LASTING_CONSENTS[this.manner];
    if (question) {
      const hints = [keyHint('enter', 'yes', theme), keyHint('backspace', 'back', theme)];
      return [...paragraph(question, width, theme.yellow.bold(' ? '), theme.yellow), ...keyRows(hints, width)];
    }
    const ticking = this.list ? [keyHint('space', 'leave out', theme), keyHint('← →', 'none, all', theme)] : [];
    const keys = keyRows([...offerHints(this.card, this.manner, isRead, theme), ...ticking, ...paging], width);
    return [
      ...promptQuestionRows(this.card, width, theme),
      ...(hasKeys ? keys : keys.map((row) => theme.dim(stripVTControlCharacters(row)))),
      ...(this.typed ? [` ${theme.red('›')} ${theme.bold(this.typed)}${CURSOR}`] : []),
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
    const cursorRow = rows.findIndex((row) => row.includes(CURSOR));
    const top = Math.max(0, Math.min(cursorRow - Math.floor(room / 2), rows.length - room));
    return [...header, ...rows.slice(top, top + room), ...footer];
  }
}

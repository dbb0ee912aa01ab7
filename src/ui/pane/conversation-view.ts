import type { Card } from '../../core/approval.js';
import type { CardClosing, CopilotEvent, PlanStep } from '../../core/events.js';
import type { SlashReply } from '../../core/session.js';
import { clip, listRows, oneLine, paragraph, widthOf } from '../../text/columns.js';
import { CardDialog } from '../card/card-dialog.js';
import { keyHint } from '../card/card-keys.js';
import { type CardLook, cardRows } from '../card/card-view.js';
import { diffRows } from '../text/diff-rows.js';
import { errorRows, noticeRows, planLine, planRows, requestRows, resultRows } from '../text/event-rows.js';
import { type Activity, activityRows, nextActivity } from './activity.js';
import { ReplyView } from './reply-view.js';
import { Transcript } from './transcript.js';

const MIN_HINT_WIDTH = 6;

interface Hint {
  text: string;
  request: string;
}

/** Turns events into what the pane shows above its editor. It does no I/O, and is told the time. */
export class ConversationView {
  readonly transcript = new Transcript();
  readonly reply: ReplyView;
  /** Requests that wait for the turn to end. */
  readonly queued = new Set<{ text: string }>();
  activity: Activity | undefined;
  /** The command of the last card that had one. */
  lastCommand = '';
  /** A side question is being answered. */
  isAnswering = false;
  private timed: Activity | undefined;
  private hint: Hint | undefined;
  private readonly look: CardLook;
  private dialogs: CardDialog[] = [];
  /** Approved, but not yet known to have started. If it is drawn again instead, it must not look as if it ran. */
  private approved: Card | undefined;
  private plan: PlanStep[] = [];

  constructor(look: CardLook) {
    this.look = look;
    this.reply = new ReplyView(this.transcript, look.theme);
  }

  get dialog(): CardDialog | undefined {
    return this.dialogs[0];
  }

  /** A hint that comes during a turn waits for its end. */
  get shownHint(): Hint | undefined {
    return this.activity || this.dialog ? undefined : this.hint;
  }

  apply(event: CopilotEvent, now: number): void {
    const { transcript } = this;
    const { theme } = this.look;
    this.activity = nextActivity(this.activity, event, now);
    this.followApproved(event);
    switch (event.type) {
      case 'request':
        this.beginTurn(event.text);
        break;
      case 'aside':
        this.isAnswering = true;
        this.showRequest(event.text);
        break;
      case 'aside_end':
        this.isAnswering = false;
        break;
      case 'waiting':
        // A side question does not start the command's clock anew.
        if (this.activity && this.timed?.command?.callId === event.callId) this.activity.since = this.timed.since;
        this.timed = this.activity;
        break;
      case 'phase':
        this.reply.prepare();
        break;
      case 'text':
      case 'thinking':
        this.reply.feed(event, now);
        break;
      case 'reply_end':
        this.reply.end(event, now);
        break;
      case 'reply_from':
        this.reply.beginFromCloud(event.source, now);
        break;
      case 'hint':
        this.hint = event.text && event.request ? { text: event.text, request: event.request } : undefined;
        break;
      case 'plan':
        this.plan = event.steps;
        break;
      case 'proposal':
        this.openCard(event.card);
        break;
      case 'card_update':
        this.dialogs.find(({ card }) => card.id === event.card.id)?.fill(event.card);
        break;
      case 'answer':
        this.closeCard(event.id, event.choice);
        break;
      case 'tool_result':
        transcript.add('steps', (width) => resultRows(event, width, theme));
        break;
      case 'command_reply':
        this.showSlashReply(event);
        break;
      case 'notice':
        transcript.add('steps', (width) => noticeRows(event.message, width, theme));
        break;
      case 'error':
        this.showError(event.message);
        break;
      case 'done':
        this.endTurn(event.reason === 'interrupted', now);
    }
  }

  /** An edited or lapsed card leaves no trace: the one that follows takes its place. */
  closeCard(id: string, choice: CardClosing): void {
    const closed = this.dialogs.find(({ card }) => card.id === id);
    this.dialogs = this.dialogs.filter((dialog) => dialog !== closed);
    if (!closed || choice === 'edit' || choice === 'lapsed') return;
    const mayComeBack = closed.card.proposal.kind === 'command' && this.activity && choice !== 'decline';
    if (mayComeBack) this.approved = closed.card;
    else this.settleCard(closed.card, closed.leftOut);
  }

  showRequest(text: string): void {
    this.dialog?.makeRoom();
    this.transcript.begin('request', (width) => requestRows(text, width, this.look.theme));
  }

  showError(message: string): void {
    this.transcript.add('steps', (width) => errorRows(message, width, this.look.theme));
  }

  showStopped(): void {
    this.transcript.add('steps', () => [this.look.theme.dim(' ■ stopped')]);
  }

  dropHint(): void {
    this.hint = undefined;
  }

  clear(now: number): void {
    this.reply.end({ cut: false }, now);
    this.reply.lastAnswer = '';
    this.lastCommand = '';
    this.approved = undefined;
    this.dropHint();
    this.transcript.clear();
  }

  showSlashReply({ text, format }: SlashReply): void {
    this.dialog?.makeRoom();
    const shown = text.trimEnd();
    const rowsOf = format === 'list' ? listRows : paragraph;
    this.transcript.add('alone', (width) =>
      format === 'diff' ? diffRows(shown.split('\n'), width, this.look.theme) : rowsOf(shown, width),
    );
  }

  /** At most `height` rows. An open card comes first, and the rest gives way from the top. */
  liveRows(
    width: number,
    height: number,
    editorHasText: boolean,
    activity: Activity | undefined,
    now: number,
  ): string[] {
    const { theme } = this.look;
    const queued = [...this.queued].map(({ text }) => theme.dim(clip(` queued: ${oneLine(text)}`, width)));
    const plan = this.plan.length > 0 ? ['', ...planRows(this.plan, width, theme)] : [];
    if (this.dialog) {
      const card = this.dialog.render(width, height, editorHasText);
      if (this.isAnswering && activity) {
        const answer = [...this.reply.liveRows(width), ...activityRows(activity, now, width, theme).slice(0, 1)];
        return [...answer, ...card].slice(-height);
      }
      const fuller = [
        [...plan, '', ...card, ...queued],
        [...planLine(this.plan, width, theme), ...card, ...queued],
        ['', ...card],
      ];
      return fuller.find((rows) => rows.length <= height) ?? card;
    }
    const gap = activity?.command && plan.length === 0 ? this.transcript.gapBefore('steps') : [''];
    const progress = activity ? [...gap, ...activityRows(activity, now, width, theme)] : [''];
    const approved = this.approved ? ['', ...cardRows(this.approved, width, this.look)] : [];
    const rows = [...this.reply.liveRows(width), ...approved, ...plan, ...progress, ...queued, ...this.hintRows(width)];
    return rows.slice(Math.max(0, rows.length - height));
  }

  private hintRows(width: number): string[] {
    const { shownHint } = this;
    const { theme } = this.look;
    if (!shownHint) return [];
    const key = keyHint('ctrl-o', 'why?', theme);
    const room = width - widthOf(key) - 5;
    if (room < MIN_HINT_WIDTH) return [theme.cyan(clip(' [ctrl-o] why?', width))];
    return [`${theme.red(' ✗ ')}${clip(oneLine(shownHint.text), room)}  ${key}`];
  }

  private openCard(card: Card): void {
    if (card.proposal.kind === 'command') this.lastCommand = card.proposal.command;
    this.dialogs = this.dialogs.filter((dialog) => dialog.card.id !== card.id);
    if (card.choices.length > 0) this.dialogs.push(new CardDialog(card, this.look));
    else this.settleCard(card);
  }

  private followApproved(event: CopilotEvent): void {
    const { approved } = this;
    if (!approved || ['answer', 'status', 'hint', 'rehearsing'].includes(event.type)) return;
    this.approved = undefined;
    if (event.type !== 'proposal' || event.card.callId !== approved.callId) this.settleCard(approved);
  }

  private beginTurn(text: string): void {
    this.dropHint();
    const waiting = [...this.queued].find((request) => request.text === text);
    if (waiting) this.queued.delete(waiting);
    this.showRequest(text);
  }

  private settleCard(card: Card, leftOut?: number[]): void {
    this.transcript.begin('steps', (width) => cardRows(card, width, this.look, leftOut));
  }

  private endTurn(interrupted: boolean, now: number): void {
    const { plan, transcript } = this;
    const { theme } = this.look;
    // A reply that nothing has closed is not known to be whole.
    this.reply.end({ cut: true }, now);
    // A plan that was carried out would only push the answer off a small pane.
    if (plan.some(({ state }) => state !== 'done')) transcript.add('alone', (width) => planRows(plan, width, theme));
    if (interrupted) this.showStopped();
    this.plan = [];
  }
}

import type { Card } from '../../core/approval.js';
import type { CardClosing, PlanStep, ToolStatus } from '../../core/events.js';
import type { FullEvent, Said } from '../../core/hosting.js';
import type { Wait } from '../../core/shell.js';

/** One is replaced, never changed, so that only it is drawn again. */
export type Item =
  | { kind: 'request'; text: string; files?: string[] }
  | { kind: 'reply' | 'thinking'; text: string; source?: string; isCut?: boolean }
  | { kind: 'card'; card: Card; closing: CardClosing; result?: Step }
  | Step
  | { kind: 'notice' | 'error' | 'divider'; text: string }
  | { kind: 'output'; text: string; format?: string }
  | { kind: 'help' };

export interface Step {
  kind: 'step';
  text: string;
  output: string;
  /** Not known of a saved one. */
  status?: ToolStatus;
  changed?: string;
}

const ACTIVITIES: Partial<Record<FullEvent['type'], string>> = {
  request: 'Working',
  thinking: 'Thinking',
  text: 'Writing',
  reply_end: 'Working',
  rehearsing: 'Rehearsing in a sandbox',
  answer: 'Working',
  waiting: 'Running',
  tool_result: 'Working',
};

const PHASES = { loading: 'Loading the model', reading: 'Reading', busy: "Waiting for the model's server" };

/** Turns events into what the page shows. It does no I/O. */
export class Transcript {
  items: Item[];
  plan: PlanStep[] = [];
  hint: { text: string; request: string } | undefined;
  /** Set during a turn. */
  activity: string | undefined;
  /** Set while an approved command is under way. */
  wait: Wait | undefined;
  /** A side question is being answered. */
  isAnswering = false;
  /** A background task's can be open beside the conversation's own. */
  private openCards: Card[] = [];
  private isReplyOpen = false;
  private source: string | undefined;

  constructor(earlier: Said[] = []) {
    this.items = [...earlier];
  }

  get openCard(): Card | undefined {
    return this.openCards.find(({ choices }) => choices.length > 0);
  }

  apply(event: FullEvent): void {
    if (this.activity || event.type === 'request') this.activity = ACTIVITIES[event.type] ?? this.activity;
    switch (event.type) {
      case 'request':
        this.hint = undefined;
        this.items.push({ kind: 'request', text: event.text, files: event.files });
        break;
      case 'aside':
      case 'aside_end':
        this.isAnswering = event.type === 'aside';
        if (event.type === 'aside') this.items.push({ kind: 'request', text: event.text });
        break;
      case 'phase':
        this.activity &&= PHASES[event.phase];
        break;
      case 'reply_from':
        this.source = event.source;
        break;
      case 'text':
      case 'thinking':
        this.addPiece(event.type === 'text' ? 'reply' : 'thinking', event.text);
        break;
      case 'reply_end':
        this.endReply(event.cut);
        break;
      case 'hint':
        this.hint = event.text && event.request ? { text: event.text, request: event.request } : undefined;
        break;
      case 'plan':
        this.plan = event.steps;
        break;
      case 'proposal':
        this.addCard(event.card);
        break;
      case 'card_update':
        this.openCards = this.openCards.map((card) => (card.id === event.card.id ? event.card : card));
        break;
      case 'answer':
        this.closeCard(event.id, event.choice);
        break;
      case 'waiting':
        this.wait = event.wait;
        break;
      case 'tool_result':
        this.addResult(event);
        break;
      case 'command_reply':
        this.items.push({ kind: 'output', text: event.text, format: event.format });
        break;
      case 'countdown':
      case 'notice':
      case 'error':
        this.items.push({ kind: event.type === 'error' ? 'error' : 'notice', text: event.message });
        break;
      case 'forgotten':
        this.items = [];
        break;
      case 'gap':
        // What closed a card or a turn may be among what is missing.
        [this.items, this.openCards] = [[], []];
        [this.activity, this.wait] = [undefined, undefined];
        break;
      case 'done':
        this.endReply(true);
        if (event.reason === 'interrupted') this.items.push({ kind: 'divider', text: 'Stopped' });
        [this.activity, this.wait, this.plan] = [undefined, undefined, []];
    }
  }

  private addPiece(kind: 'reply' | 'thinking', text: string): void {
    const last = this.items.at(-1);
    if (this.isReplyOpen && last?.kind === kind) this.items.splice(-1, 1, { ...last, text: last.text + text });
    else if (text.trim()) {
      this.items.push({ kind, text, source: this.source });
      this.isReplyOpen = true;
    }
  }

  private endReply(isCut: boolean): void {
    const last = this.items.at(-1);
    if (isCut && this.isReplyOpen && last?.kind === 'reply') this.items.splice(-1, 1, { ...last, isCut });
    [this.isReplyOpen, this.source] = [false, undefined];
  }

  /** A command that was approved, and is drawn again before it has started, must not look as if it ran. */
  private addCard(card: Card): void {
    const last = this.items.at(-1);
    const isAgain =
      last?.kind === 'card' && !last.result && !this.wait && card.callId && last.card.callId === card.callId;
    if (isAgain && last.card.proposal.kind === 'command' && card.proposal.kind === 'command') this.items.pop();
    this.openCards.push(card);
  }

  /** An edited or lapsed card leaves no trace: the one that follows takes its place. */
  private closeCard(id: string, closing: CardClosing): void {
    const card = this.openCards.find((open) => open.id === id);
    this.openCards = this.openCards.filter((open) => open !== card);
    if (card && closing !== 'edit' && closing !== 'lapsed') this.items.push({ kind: 'card', card, closing });
  }

  private addResult({ callId, status, summary, output, changed }: Extract<FullEvent, { type: 'tool_result' }>): void {
    const result = { kind: 'step', text: summary, status, output, changed } as const;
    const last = this.items.at(-1);
    if (last?.kind === 'card' && last.card.callId === callId && !last.result)
      this.items.splice(-1, 1, { ...last, result });
    else this.items.push(result);
    this.wait = undefined;
  }
}

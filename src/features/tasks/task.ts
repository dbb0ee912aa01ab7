import type { Card } from '../../core/approval.js';
import type { CopilotEvent, DoneReason, TaskOutline } from '../../core/events.js';
import { counted } from '../../core/quantities.js';
import type { Session } from '../../core/session.js';
import { clip } from '../../text/columns.js';

const ENDINGS: Record<DoneReason, TaskOutline['state']> = {
  complete: 'done',
  declined: 'declined',
  interrupted: 'stopped',
  needs_approval: 'failed',
  error: 'failed',
};
const MAX_LOG_ENTRIES = 60;
const OUTPUT_LINES = 30;
const OUTPUT_COLUMNS = 200;

export interface TaskListener {
  onState(task: Task): void;
  onLog(task: Task, entry: string): void;
  /** A card opens, changes or closes. */
  onCard(task: Task, event: CopilotEvent): void;
  onCommand(task: Task, command: string): void;
}

/** One request in the background, and what it has done. */
export class Task {
  readonly id: number;
  readonly text: string;
  state: TaskOutline['state'] = 'working';
  /** Its answer, or why it failed. */
  outcome = '';
  log: string[] = [];
  /** The command that runs now. */
  running: string | undefined;
  /** Let go of at the end, with all that the model was told. */
  session: Session | undefined;
  readonly ended: Promise<void>;
  private readonly listener: TaskListener;
  private markEnded = (): void => {};
  private lastCard: Card | undefined;
  private written = '';
  private output = { last: [] as string[], count: 0 };
  private turns = { begun: 0, done: 0 };
  private isStopped = false;

  constructor(id: number, text: string, session: Session, listener: TaskListener) {
    [this.id, this.text, this.session, this.listener] = [id, text, session, listener];
    this.ended = new Promise((resolve) => {
      this.markEnded = resolve;
    });
    session.subscribe(({ event }) => this.note(event));
  }

  get outline(): TaskOutline {
    return { id: this.id, text: this.text, state: this.state };
  }

  get card(): Card | undefined {
    const card = this.session?.snapshot().openCards[0];
    return card && { ...card, task: this.id };
  }

  /** Nobody sees a task's shell, so the end of what its command prints goes with the step. */
  get printed(): string[] {
    const { last, count } = this.output;
    const cut = count > last.length ? [`… ${counted(count - last.length, 'earlier line')}`] : [];
    return [...cut, ...last].map((line) => `  ${line}`);
  }

  notePrinted(text: string): void {
    const lines = text.split('\n').filter((line) => line.trim());
    const kept = lines.slice(-OUTPUT_LINES).map((line) => clip(line, OUTPUT_COLUMNS));
    this.output = {
      last: [...this.output.last, ...kept].slice(-OUTPUT_LINES),
      count: this.output.count + lines.length,
    };
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.session?.stop();
    // The first may have stopped only a side answer.
    this.session?.stop();
    await this.ended;
  }

  private note(event: CopilotEvent): void {
    switch (event.type) {
      case 'request':
        if (this.turns.begun++ > 0) this.add(`› ${event.text}`);
        if (this.isStopped) this.session?.stop();
        break;
      case 'aside':
        this.add(`› ${event.text}`);
        break;
      case 'text':
        this.written += event.text;
        break;
      case 'reply_end':
        [this.outcome, this.written] = [this.written.trim(), ''];
        if (this.outcome) this.add(this.outcome);
        break;
      case 'proposal':
      case 'card_update':
        this.lastCard = event.card;
        if (event.card.choices.length === 0) break;
        this.listener.onCard(this, { ...event, card: { ...event.card, task: this.id } });
        this.enter('waiting');
        break;
      case 'answer':
        if (this.state === 'waiting') this.listener.onCard(this, event);
        this.enter('working');
        break;
      case 'waiting':
        this.running = this.lastCard?.proposal.kind === 'command' ? this.lastCard.proposal.command : '';
        this.listener.onCommand(this, this.running);
        break;
      case 'tool_result':
        this.add([`${event.status === 'ok' ? '✓' : '✗'} ${event.summary}`, ...this.printed].join('\n'));
        this.output = { last: [], count: 0 };
        this.running = undefined;
        break;
      case 'notice':
        this.add(`• ${event.message}`);
        break;
      case 'error':
        this.outcome = event.message;
        this.add(`✗ ${event.message}`);
        break;
      case 'done':
        this.turns.done++;
        // A reply to its card is queued behind this turn, and begins first.
        setImmediate(() => this.turns.done === this.turns.begun && void this.end(event.reason));
    }
  }

  private add(entry: string): void {
    this.log = [...this.log, entry].slice(-MAX_LOG_ENTRIES);
    this.listener.onLog(this, entry);
  }

  private enter(state: TaskOutline['state']): void {
    if (state === this.state) return;
    this.state = state;
    this.listener.onState(this);
  }

  private async end(reason: DoneReason): Promise<void> {
    const { session } = this;
    if (!session) return;
    [this.session, this.lastCard] = [undefined, undefined];
    if (reason === 'declined' || reason === 'interrupted') this.outcome = '';
    this.enter(ENDINGS[reason]);
    await session.close().catch(() => {});
    this.markEnded();
  }
}

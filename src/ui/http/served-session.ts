import { setMaxListeners } from 'node:events';
import type { DoneReason } from '../../core/events.js';
import type { Hosted, Question, Said, SessionOutline } from '../../core/hosting.js';
import type { JournalEntry, PickOption, Request, Session } from '../../core/session.js';
import { shortId } from '../../core/short-id.js';
import { LIMITS } from './limits.js';
import { Refusal } from './refusal.js';

const TITLE_LENGTH = 200;

/** How a /command ended, or what it waits for. */
export type CommandOutcome = { reason: DoneReason } | { question: Question };

/** A session, with what a server keeps about it. */
export class ServedSession {
  readonly id: string;
  readonly hosted: Hosted;
  readonly session: Session;
  /** The names of the files that came with a request, by the `seq` of its event. */
  readonly files = new Map<number, string[]>();
  readonly queued = new Set<{ text: string; files: string[] }>();
  /** Aborts when it is no longer served, with the reason `closed` unless the whole server stops. */
  readonly ended = new AbortController();
  /** What was said before the first event that the journal has. */
  earlier: Said[] = [];
  private title: string | undefined;
  private isInTurn = false;
  private isRunning = false;
  private commands = 0;
  asked: { question: Question; give(text: string | undefined): Promise<CommandOutcome> } | undefined;

  constructor(id: string, hosted: Hosted, saved: Said[]) {
    this.id = id;
    this.hosted = hosted;
    this.session = hosted.session;
    setMaxListeners(0, this.ended.signal);
    const starts = [...saved.keys()].filter((index) => saved[index]?.kind === 'request');
    let replayed = 0;
    const unsubscribe = this.session.subscribe((entry) => {
      if (entry.event.type === 'request') replayed++;
      this.follow(entry);
    }, 0);
    this.ended.signal.addEventListener('abort', unsubscribe);
    this.earlier = saved.slice(0, replayed > 0 ? (starts.at(-replayed) ?? 0) : undefined);
    this.title = this.earlier[0]?.text.slice(0, TITLE_LENGTH) ?? this.title;
  }

  get isWorking(): boolean {
    return this.isInTurn || this.commands > 0 || this.queued.size > 0;
  }

  get outline(): SessionOutline {
    const { openCards, status } = this.session.snapshot();

    const asks = openCards.length > 0 || status.tasks?.some(({ state }) => state === 'waiting');
    const state = asks ? 'asking' : this.isWorking ? 'working' : 'idle';
    return { id: this.id, conversation: this.hosted.conversation(), title: this.title, state, pane: status.target };
  }

  /** With `interjects`, it is taken as a line that is typed in the pane. */
  send(given: Request, files: string[], interjects: boolean): void {
    if (this.queued.size >= LIMITS.pending)
      throw new Refusal(429, `${LIMITS.pending} requests wait in this session. Send it when one has ended.`);
    const { openCards, status } = this.session.snapshot();
    const card = interjects ? openCards[0] : undefined;
    const request = { ...given, task: card?.task };
    if (interjects && files.length === 0 && this.session.askAside(request)) return;
    if (card) this.session.answer(card.id, { choice: 'decline' });
    // In a pane that only ends the wait. With none it would end the command.
    else if (interjects && this.isRunning && status.target) this.session.stop();
    const waiting = { text: request.text, files };
    this.queued.add(waiting);
    void this.session.send(request).then(() => this.queued.delete(waiting));
  }

  runCommand(name: string, argument: string): Promise<CommandOutcome> {
    if (this.commands >= LIMITS.pending)
      throw new Refusal(429, `${LIMITS.pending} commands run in this session. Stop it, or let one end.`);
    this.commands++;
    return new Promise((resolve) => {
      let tell = resolve;
      const ask = (prompt: string, options?: readonly PickOption[]): Promise<string | undefined> =>
        new Promise((take) => {
          void this.asked?.give(undefined);
          const give = (text: string | undefined): Promise<CommandOutcome> =>
            new Promise((next) => {
              [tell, this.asked] = [next, undefined];
              take(text);
            });
          this.asked = { question: { id: shortId(), prompt, options }, give };
          tell({ question: this.asked.question });
        });
      void this.session.runCommand(name, argument, { askHidden: ask, pick: ask }).then((reason) => {
        this.commands--;
        tell({ reason });
      });
    });
  }

  reply(id: string, text: string | undefined): Promise<CommandOutcome> {
    if (this.asked?.question.id !== id) throw new Refusal(409, 'No command waits for it.', 'question');
    if (text !== undefined && this.asked.question.options?.every(({ value }) => value !== text))
      throw new Refusal(400, "It must be one of the options' values.", 'text');
    return this.asked.give(text);
  }

  stop(): void {
    this.session.stop();
    void this.asked?.give(undefined);
  }

  close(): Promise<void> {
    this.stop();
    return this.session.close();
  }

  private follow({ seq, event }: JournalEntry): void {
    if (event.type === 'done') this.isInTurn = false;
    if (['waiting', 'tool_result', 'done'].includes(event.type)) this.isRunning = event.type === 'waiting';
    if (event.type === 'forgotten') [this.earlier, this.title] = [[], undefined];
    if (event.type !== 'request') return;
    this.isInTurn = true;
    this.title ??= event.text.slice(0, TITLE_LENGTH);
    const waiting = [...this.queued].find(({ text }) => text === event.text);
    if (waiting?.files.length) this.files.set(seq, waiting.files);
    if (waiting) this.queued.delete(waiting);
  }
}

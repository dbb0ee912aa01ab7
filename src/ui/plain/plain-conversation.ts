import { existsSync } from 'node:fs';
import type { Writable } from 'node:stream';
import type { ReadStream } from 'node:tty';
import type { Card } from '../../core/approval.js';
import type { CopilotEvent } from '../../core/events.js';
import { messageOf } from '../../core/failure.js';
import type { CommandOutline, InputHistory, Session, SlashUi } from '../../core/session.js';
import type { Environment } from '../../core/shell.js';
import { oneLine, paragraph } from '../../text/columns.js';
import type { CardLook } from '../card/card-view.js';
import { PlainPrinter } from '../one-shot/plain-printer.js';
import { type Activity, activityRows, nextActivity, waitsForUser } from '../pane/activity.js';
import { statusRows } from '../pane/status-line.js';
import { readSubmission } from '../pane/submission.js';
import { runEditor } from '../screen/external-editor.js';
import { errorRows, requestRows } from '../text/event-rows.js';
import { QuitWarning } from '../text/quit-warning.js';
import { themeFor } from '../text/theme.js';
import { LineCard, UNWRAPPED } from './line-card.js';
import { type Line, LineReader } from './line-reader.js';
import { LineWriter } from './line-writer.js';
import { type Ask, questionsBy } from './questions.js';

export interface PlainOptions {
  session: Session;
  environment: Environment;
  signal: AbortSignal;
  input: ReadStream;
  output: Writable;
  history?: InputHistory;
  /** More that are not the session's. */
  commands?: (CommandOutline & { run(): Promise<{ text: string }> })[];
}

const GREETING = 'panemate. Ask about your shell, or say what to do. /help lists the commands.';
const KEYS = 'Esc or Ctrl-C stops the model, and Ctrl-C interrupts a command. Up recalls a request. Ctrl-D quits.';
const ANSWER = /^(?:[a-z]|yes|no)$/i;

/** Resolves when the user leaves, the input has ended and is done with, or the signal fires. */
export function runPlain(options: PlainOptions): Promise<void> {
  return options.signal.aborted ? Promise.resolve() : new PlainConversation(options).ended;
}

/** The whole conversation as lines that are never drawn again. */
class PlainConversation {
  readonly ended: Promise<void>;
  private readonly options: PlainOptions;
  private readonly session: Session;
  private readonly look: CardLook;
  private readonly writer: LineWriter;
  private readonly reader: LineReader;
  private readonly printer: PlainPrinter;
  private readonly own: (CommandOutline & { run(): void })[];
  private readonly leaving = new AbortController();
  /** The first is the one that is asked. */
  private openCards: Card[] = [];
  private asked: LineCard | undefined;
  /** Set while a /command waits for a line. */
  private question: ((text: string | undefined) => void) | undefined;
  private activity: Activity | undefined;
  /** Requests and /commands from here that have not ended. */
  private working = 0;
  /** A pipe's lines, which are taken one after another. */
  private readonly held: Line[] = [];
  /** Requests that the terminal has shown as they were typed. */
  private readonly echoed = new Set<string>();
  private readonly typed: string[] = [];
  private readonly quitWarning = new QuitWarning();
  private hint: string | undefined;
  private sendsTo = '';
  /** A side question is being answered. */
  private isAnswering = false;
  private hasInputEnded = false;

  constructor(options: PlainOptions) {
    const { session, environment, input, output, signal, history } = options;
    let earlier: string[] | undefined;
    this.options = options;
    this.session = session;
    this.look = { theme: themeFor(environment, false), home: environment.HOME };
    this.writer = new LineWriter(output, environment);
    this.printer = new PlainPrinter(this.writer.stream, this.writer.stream, this.look);
    this.own = this.ownCommands();
    this.reader = new LineReader(input, {
      echo: (text) => this.writer.echo(text),
      onLine: (line) => this.receive(line),
      onStop: (key) => this.stop(key),
      onEnd: () => this.endInput(),
      onTyping: (text) => /^[^/]/.test(text) && session.showIntent(),
      recall: () => {
        earlier ??= history?.earlier() ?? [];
        return [...new Set([...earlier, ...this.typed].reverse())];
      },
    });
    this.writer.say([GREETING]);
    this.reader.start();
    const unsubscribe = session.subscribe(({ event }) => this.show(event), 0);
    this.ended = new Promise((resolve) => {
      this.leaving.signal.addEventListener('abort', () => {
        unsubscribe();
        this.asked?.close();
        this.question?.(undefined);
        this.printer.endReply(true);
        this.writer.say([]);
        this.reader.stop();
        resolve();
      });
    });
    signal.addEventListener('abort', () => this.leaving.abort(), { signal: this.leaving.signal });
    this.settle();
    session.showIntent();
  }

  private get isBusy(): boolean {
    return this.working > 0 || this.activity !== undefined;
  }

  private get commands(): CommandOutline[] {
    return [...this.own, ...this.session.snapshot().commands];
  }

  private ownCommands(): PlainConversation['own'] {
    const { session } = this;
    const outline = ({ name, argumentHint, summary }: CommandOutline): string =>
      oneLine(`/${name}${argumentHint ? ` ${argumentHint}` : ''}: ${summary}`);
    const clear = (): void => {
      session.clear();
      this.say('A new conversation begins.');
    };
    const why = (): void => (this.hint ? this.send(this.hint) : this.say('No command has just failed.'));
    const status = (): void => this.say(...statusRows(session.snapshot().status, UNWRAPPED, this.look.theme));
    return [
      { name: 'help', summary: 'List commands and keys', run: () => this.say(...this.commands.map(outline), KEYS) },
      { name: 'status', summary: 'Show the model, the mode and where the conversation goes', run: status },
      { name: 'stop', summary: 'Stop the model, or stop waiting for a command', run: () => session.stop() },
      { name: 'handover', summary: "Give the model a running command's output so far", run: () => session.handOver() },
      { name: 'why', summary: 'Ask why the last command failed', run: why },
      { name: 'clear', summary: 'Start a new conversation', run: clear },
      ...(this.options.commands ?? []).map(({ run, ...outline }) => ({
        ...outline,
        run: () =>
          void run()
            .then(({ text }) => text, messageOf)
            .then((text) => this.say(...text.split('\n'))),
      })),
      { name: 'quit', summary: 'Close the copilot', run: () => this.quit() },
    ];
  }

  private say(...rows: string[]): void {
    this.writer.say(rows);
  }

  private show(event: CopilotEvent): void {
    const { theme } = this.look;
    const before = this.activity;
    this.activity = nextActivity(before, event, 0);
    this.reader.resume();
    this.printer.print(event);
    switch (event.type) {
      case 'aside_end':
        this.isAnswering = false;
        this.asked?.ask();
        break;
      case 'request':
      case 'aside':
        this.quitWarning.reset();
        this.isAnswering = event.type === 'aside';
        this.hint = undefined;
        if (!this.echoed.delete(event.text)) this.say(...requestRows(event.text, UNWRAPPED, theme));
        break;
      case 'phase':
        if (event.phase === 'loading') this.say('Loading the model.');
        break;
      case 'waiting':
        if (this.activity && waitsForUser(this.activity)) this.say(...activityRows(this.activity, 0, UNWRAPPED, theme));
        else if (this.session.snapshot().status.target && !before?.command) this.say('Running in your shell.');
        break;
      case 'hint':
        this.hint = event.request;
        if (event.text && !this.isBusy) this.say(`${oneLine(event.text)}. /why asks about it.`);
        break;
      case 'command_reply':
        this.say(...paragraph(event.text.trimEnd(), UNWRAPPED, ''));
        break;
      case 'status':
        this.tellDestinations(event.status.sendsTo.join(', '));
        break;
      case 'proposal':
        if (event.card.choices.length === 0) this.printer.showCard(event.card);
        else this.openCards.push(event.card);
        break;
      case 'card_update':
        this.openCards = this.openCards.map((card) => (card.id === event.card.id ? event.card : card));
        if (this.asked?.card.id === event.card.id) this.asked.fill(event.card);
        break;
      case 'answer':
        this.closeCard(event.id, event.choice === 'lapsed');
        break;
      case 'done':
        if (event.reason === 'interrupted') this.say('Stopped.');
    }
    this.settle();
  }

  /** The pane's status line always has them. */
  private tellDestinations(sendsTo: string): void {
    if (sendsTo && sendsTo !== this.sendsTo) this.say(`This conversation may be sent to ${oneLine(sendsTo)}.`);
    this.sendsTo = sendsTo;
  }

  /** Goes on with whatever is next: a card, a held line, the prompt or the end. A /command may yet begin a turn. */
  private settle(): void {
    setImmediate(() => {
      if (this.leaving.signal.aborted) return;
      const [card] = this.openCards;
      if (card && !this.asked && !this.question) this.askCard(card);
      if (this.asked && this.hasInputEnded) this.session.answer(this.asked.card.id, { choice: 'unanswered' });
      if (this.asked?.isAsked && !this.isAnswering && this.reader.isReading) this.prompt();
      if (!this.question && (this.isBusy || this.asked)) return;
      const line = this.held.shift();
      if (line) this.take(line, true);
      else if (this.hasInputEnded) this.question ? this.question(undefined) : this.leaving.abort();
      else this.prompt();
    });
  }

  private prompt(): void {
    if (!this.writer.isAtPrompt) this.writer.prompt(this.reader.pending);
  }

  private askCard(card: Card): void {
    const { session } = this;
    this.asked = new LineCard(card, this.look, {
      say: (rows) => this.say(...rows),
      prompt: () => this.writer.prompt(this.reader.pending),
      editFile: (path) => this.editFile(path),
      onEditing: () => session.keepCard(card.id),
      onEnd: ({ answer = { choice: 'decline' }, reply }) => {
        if (reply) this.request(reply);
        else session.answer(card.id, answer);
      },
    });
  }

  private closeCard(id: string, hasLapsed: boolean): void {
    this.openCards = this.openCards.filter((card) => card.id !== id);
    if (this.asked?.card.id !== id) return;
    this.asked.close();
    this.asked = undefined;
    if (hasLapsed) this.say('That card is closed, with no answer.');
  }

  private receive(line: Line): void {
    const isAwaited = this.question !== undefined || (this.asked !== undefined && !this.asked.wasTypedAhead(line));
    const mustWait = !this.options.input.isTTY && (this.isBusy || this.held.length > 0);
    if (mustWait && !isAwaited && line.text.trim() !== '/stop') this.held.push(line);
    else this.take(line, this.isBusy);
  }

  /** An answer that was typed ahead, or for a card that has lapsed, is no request. */
  private take(line: Line, wasAhead: boolean): void {
    const { asked, question } = this;
    const text = line.text.trim();
    const names = this.commands.map(({ name }) => name);
    const typed = readSubmission(text, names, existsSync, asked !== undefined);
    if (question && (typed.kind !== 'command' || this.reader.isHidden)) question(line.text);
    else if (asked && (typed.kind === 'request' || asked.takesAnyLine)) asked.take(line);
    else if (typed.kind === 'unknown') this.say(...errorRows(typed.message, UNWRAPPED, this.look.theme));
    else if (typed.kind === 'command') void this.runCommand(typed.name, typed.argument, text);
    else if (wasAhead && ANSWER.test(text)) this.say(`No card was waiting for that “${text}”, so it does not count.`);
    else if (text) this.request(text);
    this.settle();
  }

  private request(text: string): void {
    this.typed.push(text);
    if (this.options.input.isTTY) this.echoed.add(text);
    this.send(text);
    this.options.history?.keep(text);
  }

  private send(text: string): void {
    const { session, asked } = this;
    const request = { text, task: asked?.card.task };
    if (session.askAside(request)) return;
    if (asked) session.answer(asked.card.id, { choice: 'decline' });
    else if (this.activity?.command) session.stop();
    void this.whileBusy(session.send(request));
  }

  private async runCommand(name: string, argument: string, text: string): Promise<void> {
    const own = this.own.find((command) => command.name === name);
    const ui: SlashUi = { ...questionsBy(this.ask), editFile: (path) => this.editFile(path) };
    const { asked } = this;
    this.question?.(undefined);
    this.typed.push(text);
    if (own && argument) this.say(`/${name} takes nothing after it, so nothing was done.`);
    else if (own) own.run();
    else if ((await this.whileBusy(this.session.runCommand(name, argument, ui))) === 'complete')
      this.options.history?.keep(text);
    asked?.ask();
  }

  private async whileBusy<Result>(work: Promise<Result>): Promise<Result> {
    this.working++;
    const result = await work;
    this.working--;
    this.settle();
    return result;
  }

  private readonly ask: Ask = (rows, isHidden) =>
    new Promise((resolve) => {
      this.question?.(undefined);
      this.say(...rows);
      if (isHidden) this.reader.hide();
      this.question = (text) => {
        this.question = undefined;
        this.reader.reveal();
        resolve(text);
      };
      this.settle();
    });

  private editFile(path: string): Promise<void> {
    this.say();
    return this.reader.lend(() => runEditor(path, this.options.environment, this.leaving.signal));
  }

  private stop(key: 'escape' | 'ctrl+c'): void {
    if (this.question) this.question(undefined);
    else if (key === 'ctrl+c' && this.activity?.command) this.session.interrupt();
    else if (key === 'escape' && this.asked) this.session.answer(this.asked.card.id, { choice: 'decline' });
    else if (this.isBusy || this.asked) this.session.stop();
    else if (key === 'ctrl+c') this.say('Ctrl-D or /quit leaves.');
    this.settle();
  }

  private endInput(): void {
    const { input } = this.options;
    if (!input.isTTY) {
      this.hasInputEnded = true;
      this.settle();
    } else if (input.readable) this.quit();
    else this.leaving.abort();
  }

  private quit(): void {
    const warning = this.options.input.isTTY && this.quitWarning.take(this.session.snapshot().status.tasks);
    if (warning) {
      this.say(warning);
      this.settle();
    } else this.leaving.abort();
  }
}

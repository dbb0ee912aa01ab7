import type { Advice } from '../../agent/adviser.js';
import type { FeatureContext } from '../../agent/feature.js';
import { shellLike } from '../../agent/own-shell.js';
import { oneLine } from '../../agent/wording/request.js';
import type { CopilotEvent } from '../../core/events.js';
import { Failure, messageOf } from '../../core/failure.js';
import type { Session, SlashReply } from '../../core/session.js';
import { finishBeforeExit } from '../../system/unfinished.js';
import { type Marked, Marker, takeCutOff } from './markers.js';
import { ModelQueue } from './model-queue.js';
import { Task } from './task.js';

type Context = FeatureContext & Required<Pick<FeatureContext, 'fork'>>;

const MAX_LIVE = 8;
const MAX_ENDED = 20;
const MAX_NEWS = 3;
const ENDED = { done: 'is done', declined: 'ended at your no', stopped: 'was stopped', failed: 'has failed' };

/** A session's background tasks. One at a time is in front, and only that one's steps and cards are shown. */
export class Tasks {
  private readonly context: Context;
  private readonly folder: string;
  private readonly queue: ModelQueue;
  private all: Task[] = [];
  private count = 0;
  private followed: { task: Task; release(): void } | undefined;
  private cutOff: string[] = [];
  /** What has ended since the model of the conversation last heard. */
  private news: string[] = [];
  private isClosing = false;

  constructor(context: Context, folder: string) {
    [this.context, this.folder] = [context, folder];
    const { conversation } = context;
    this.queue = new ModelQueue(conversation.isInTurn, conversation.isWaiting, () => {
      const { budget, request } = conversation.thread;
      return budget.readingSpeed ? (1000 * budget.tokensIn(request)) / budget.readingSpeed : 0;
    });
  }

  get front(): { id: number; session: Session } | undefined {
    const task = this.followed?.task;
    return task?.session && { id: task.id, session: task.session };
  }

  get liveIds(): number[] {
    return this.live.map(({ id }) => id);
  }

  private get live(): Task[] {
    return this.all.filter(({ session }) => session);
  }

  async start(text: string): Promise<SlashReply> {
    const { conversation, fork, settings } = this.context;
    if (!text.trim()) throw new Failure('usage', 'Say what to do, as in /task run the tests, and sum up what fails.');
    // The user is there to stop it, so a command has no time limit.
    const scope = conversation.scopeFor(AbortSignal.any([]));
    const shell = await shellLike(scope, Number.POSITIVE_INFINITY, (lines) => task.notePrinted(lines));
    if (!shell)
      throw new Failure('usage', 'A task runs on this machine, and your shell is not here. Ask without /task.');
    if (this.live.length >= MAX_LIVE)
      throw new Failure('usage', `${MAX_LIVE} tasks run already. Wait for one, or end it with /tasks stop ID.`);
    const marker = new Marker(this.folder);
    const kept = (words: string): string | undefined =>
      settings.save_conversations ? oneLine(conversation.vault.redact(words).text, 500) : undefined;
    await marker.write({ text: kept(text), cwd: (await shell.place()).cwd }).catch((error: unknown) => {
      this.tell(`A crash would leave no trace of this task: ${messageOf(error)}`);
    });
    if (this.isClosing) throw new Failure('failed', 'The copilot is closing.');
    const session = fork(shell, (model) => this.queue.share(model));
    const task: Task = new Task(++this.count, text, session, {
      onState: () => {
        // One that ends because panemate does is reported on the next start.
        if (!task.session && !this.isClosing) finishBeforeExit(marker.remove().catch(() => {}));
        this.announce(task);
      },
      onLog: (_, entry) => this.show(task, { type: 'command_reply', text: `[${task.id}] ${entry}`, format: 'list' }),
      onCard: (_, event) => this.show(task, event),
      onCommand: (_, command) => void marker.write({ command: kept(command) }).catch(() => {}),
    });
    this.all = [...this.all.filter(({ session }) => !session).slice(-MAX_ENDED), ...this.live, task];
    this.announce(task);
    void session.send({ text });
    return { text: `Task ${task.id} has begun. /fg ${task.id} follows it.` };
  }

  async listOrStop(argument: string): Promise<SlashReply | undefined> {
    const id = /^stop\b\s*(.*)$/s.exec(argument)?.[1];
    if (argument && id === undefined) throw new Failure('usage', 'Write /tasks, or /tasks stop ID.');
    if (id !== undefined) {
      const task = this.named(id, this.live.length === 1 ? this.live[0] : undefined);
      if (!task.session) throw new Failure('usage', `Task ${task.id} has ended already.`);
      await task.stop();
      return undefined;
    }
    const rows = this.all
      .toSorted((one, other) => one.id - other.id)
      .map(({ id, state, text, running }) => `${id}  ${running ? 'running' : state}  ${oneLine(text, 100)}`);
    return {
      text: [...rows, ...this.cutOff].join('\n') || 'There are no tasks. /task TEXT starts one.',
      format: 'list',
    };
  }

  /** Lasts until the task ends or is left. */
  async follow(id: string, signal: AbortSignal): Promise<SlashReply | undefined> {
    const { conversation } = this.context;
    const { live, all } = this;
    const task = this.named(id, live.find(({ state }) => state === 'waiting') ?? live.at(-1) ?? all.at(-1));
    const story = [`Task ${task.id}: ${task.text}`, ...task.log];
    if (!task.session) return { text: [...story, `It ${endOf(task)}.`].join('\n'), format: 'list' };
    this.release();
    const now = task.running ? [`▸ \`${oneLine(task.running)}\` is running`, ...task.printed] : [];
    conversation.emit({ type: 'command_reply', text: [...story, ...now, '/bg leaves it.'].join('\n'), format: 'list' });
    const onAbort = (): void => {
      this.release();
      // With a request of the user's under way, the stop is meant for that.
      if (!conversation.isBusy) void task.stop();
    };
    signal.addEventListener('abort', onAbort);
    await new Promise<void>((release) => {
      this.followed = { task, release };
      const { card } = task;
      if (card) conversation.relay({ type: 'proposal', card });
    });
    signal.removeEventListener('abort', onAbort);
    return undefined;
  }

  leave(): SlashReply {
    const task = this.followed?.task;
    if (!task) throw new Failure('usage', 'No task is being followed. /tasks lists them.');
    this.release();
    return { text: `Task ${task.id} goes on in the background.` };
  }

  note(event: CopilotEvent): void {
    this.queue.note(event);
    if (event.type === 'request' && this.followed?.task.state !== 'waiting') this.release();
    if (event.type !== 'forgotten') return;
    [this.all, this.news] = [this.live, []];
    for (const task of this.all) task.log = [];
  }

  takeNews(): Advice | undefined {
    const text = this.news.splice(0).slice(-MAX_NEWS).join('\n');
    return text ? { text } : undefined;
  }

  async reportCutOff(names: string[]): Promise<void> {
    for (const marked of await takeCutOff(this.folder, names)) {
      this.cutOff.push(`-  cut off  ${marked.text ?? `in ${marked.cwd}`}`);
      this.tell(describeCutOff(marked));
    }
  }

  async close(): Promise<void> {
    this.isClosing = true;
    await Promise.all(this.all.map((task) => task.stop()));
  }

  private named(id: string, usual: Task | undefined): Task {
    const task = id ? this.all.find((task) => `${task.id}` === id.replace(/^[%#]/, '')) : usual;
    if (task) return task;
    const ids = this.all.map(({ id }) => id).sort((one, other) => one - other);
    const cure =
      ids.length > 0
        ? `There ${ids.length > 1 ? 'are' : 'is'} ${ids.join(', ')}: see /tasks.`
        : '/task TEXT starts one.';
    throw new Failure('usage', `${id ? `There is no task ${oneLine(id)}.` : 'Name a task.'} ${cure}`);
  }

  /** The card that it waits at goes from the screen, and stays open. */
  private release(): void {
    const { followed } = this;
    const card = followed?.task.card;
    this.followed = undefined;
    if (card) this.context.conversation.relay({ type: 'answer', id: card.id, choice: 'lapsed' });
    followed?.release();
  }

  private show(task: Task, event: CopilotEvent): void {
    if (this.followed?.task === task) this.context.conversation.relay(event);
  }

  private announce(task: Task): void {
    const { conversation } = this.context;
    const { id, state, text, outcome } = task;
    const isInFront = this.followed?.task === task;
    if (this.isClosing) return;
    conversation.announceStatus({ tasks: this.live.map(({ outline }) => outline) });
    conversation.emit({ type: 'task', task: task.outline });
    if (state === 'waiting' && !isInFront) this.tell(`Task ${id} waits for your answer: /fg ${id}`);
    if (task.session) return;
    if (isInFront) this.release();
    // Half of a secret would no longer be recognised.
    conversation.vault.learn(`${text}\n${outcome}`);
    const gist = oneLine(outcome, 300);
    this.news.push(`[The background task "${oneLine(text, 100)}" ${endOf(task)}${gist ? `: ${gist}` : ''}]`);
    this.news = this.news.slice(-MAX_NEWS);
    this.tell(`Task ${id} ${endOf(task)}${isInFront || !gist ? '.' : `: ${gist} (/fg ${id} shows it all)`}`);
  }

  private tell(message: string): void {
    this.context.conversation.emit({ type: 'notice', message });
  }
}

function endOf({ state }: Task): string {
  return ENDED[state as keyof typeof ENDED];
}

function describeCutOff({ text, cwd, command }: Marked): string {
  return [
    `A task${cwd ? ` in ${cwd}` : ''} was cut off when panemate ended${text ? `: "${text}"` : ''}.`,
    command && `Its last command, \`${command}\`, may be half done.`,
    'It has not been run again.',
  ]
    .filter(Boolean)
    .join(' ');
}

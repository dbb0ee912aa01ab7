import type { Conversation } from '../agent/conversation.js';
import type { FeatureParts } from '../agent/feature-parts.js';
import type { TurnScope } from '../agent/scope.js';
import type { Answer, Mode } from '../core/approval.js';
import type { DoneReason } from '../core/events.js';
import { Failure, messageOf } from '../core/failure.js';
import {
  type AnswerReceipt,
  type JournalEntry,
  type Request,
  refuseStrayArgument,
  type Session,
  type SlashCommand,
  type SlashUi,
  type Snapshot,
} from '../core/session.js';
import { isSideQuestion } from '../text/side-question.js';
import type { Journal } from './journal.js';

/** Work of the command line's own, such as `fix`, which takes the place of a turn. */
export type Job<Result> = (scope: TurnScope) => Promise<Result>;

const COMMAND_WITH_ARGUMENT = /^\/(\S+) +(.*)$/;
const MENTION = /(?:^|\s)@(\S*)$/;

async function needsScreen(): Promise<never> {
  throw new Failure('failed', 'That command needs a terminal. Run it in the pane.');
}

/** A session in this process: one conversation, its features and its journal. */
export class LocalSession implements Session {
  readonly conversation: Conversation;
  private readonly journal: Journal;
  private readonly commands: SlashCommand[];
  private readonly runningCommands = new Set<AbortController>();

  constructor(conversation: Conversation, journal: Journal) {
    this.conversation = conversation;
    this.journal = journal;
    this.commands = conversation.features.flatMap(({ commands = [] }) => commands);
  }

  snapshot(): Snapshot {
    const { status } = this.conversation;
    const front = this.taskInFront;
    const tasksCards = front?.session.snapshot().openCards.map((card) => ({ ...card, task: front.id })) ?? [];
    const openCards = [...this.conversation.openCards, ...tasksCards];
    const commands = this.commands.map(({ name, argumentHint, summary }) => ({ name, argumentHint, summary }));
    return { seq: this.journal.seq, status, openCards, commands };
  }

  subscribe(listener: (entry: JournalEntry) => void, afterSeq?: number): () => void {
    return this.journal.subscribe(listener, afterSeq);
  }

  send({ text, attachments = [], task }: Request): Promise<DoneReason> {
    const front = this.taskInFront;
    if (front && front.id === task) return front.session.send({ text, attachments });
    const texts = attachments.flatMap((attached) => (attached.kind === 'piped' ? attached.text : []));
    const pictures = attachments.filter((attached) => attached.kind === 'picture');
    return this.conversation.send(text, texts.length > 0 ? texts.join('\n') : undefined, undefined, pictures);
  }

  askAside({ text, task }: Request): boolean {
    const front = this.taskInFront;
    if (front && front.id === task) return front.session.askAside({ text });
    return isSideQuestion(text) && this.conversation.askAside(text);
  }

  async runCommand(name: string, argument: string, ui?: Partial<SlashUi>): Promise<DoneReason> {
    const running = new AbortController();
    this.runningCommands.add(running);
    try {
      this.conversation.refreshSettings();
      const command = this.commandNamed(name);
      if (!command) throw new Failure('usage', `There is no command /${name}.`);
      refuseStrayArgument(command, argument);
      const reply = await command.run(argument, {
        askHidden: needsScreen,
        editFile: needsScreen,
        ...ui,
        signal: running.signal,
      });
      if (reply) this.journal.add({ type: 'command_reply', ...reply });
      return 'complete';
    } catch (error) {
      if (running.signal.aborted) return 'interrupted';
      this.journal.add({ type: 'error', message: messageOf(error) });
      return 'error';
    } finally {
      this.runningCommands.delete(running);
    }
  }

  async complete(line: string): Promise<string[]> {
    const [, name = '', argument = ''] = COMMAND_WITH_ARGUMENT.exec(line) ?? [];
    const command = this.commandNamed(name);
    if (command?.complete) return (await command.complete(argument)).filter((whole) => whole.startsWith(argument));
    const path = MENTION.exec(line)?.[1];
    const found =
      path === undefined ? [] : this.conversation.features.map(({ completeMention }) => completeMention?.(path) ?? []);
    return (await Promise.all(found)).flat();
  }

  perform<Result>(job: Job<Result>): Promise<Result> {
    return this.conversation.inTurn(job);
  }

  /** For what the command line finds out, such as a guess at the encoding of piped input. */
  notify(message: string): void {
    this.journal.add({ type: 'notice', message });
  }

  answer(cardId: string, answer: Answer): AnswerReceipt {
    const receipt = this.conversation.answer(cardId, answer);
    return receipt === 'stale' ? (this.taskInFront?.session.answer(cardId, answer) ?? receipt) : receipt;
  }

  keepCard(cardId: string): void {
    this.conversation.keepCard(cardId);
    this.taskInFront?.session.keepCard(cardId);
  }

  stop(): void {
    if (!this.conversation.asides.stop()) this.stopAll();
  }

  private stopAll(): void {
    for (const running of this.runningCommands) running.abort();
    this.conversation.stop();
  }

  handOver(): void {
    this.conversation.handOver();
  }

  interrupt(): void {
    this.conversation.interrupt();
  }

  setMode(mode: Mode): void {
    this.conversation.setMode(mode);
  }

  clear(): void {
    this.conversation.clear();
  }

  showIntent(): void {
    this.conversation.showIntent();
  }

  async close(): Promise<void> {
    this.stopAll();
    await this.conversation.close();
    for (const feature of this.conversation.features) await feature.close?.();
  }

  private get taskInFront(): ReturnType<NonNullable<FeatureParts['taskInFront']>> {
    return this.conversation.features.find(({ taskInFront }) => taskInFront)?.taskInFront?.();
  }

  private commandNamed(name: string): SlashCommand | undefined {
    return this.commands.find((command) => command.name === name);
  }
}

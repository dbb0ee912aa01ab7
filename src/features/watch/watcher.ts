import type { Conversation } from '../../agent/conversation.js';
import { isYes } from '../../agent/gate/question.js';
import { streamReply } from '../../agent/reply.js';
import type { TurnScope } from '../../agent/scope.js';
import { askToSend } from '../../agent/switching.js';
import { oneLine } from '../../agent/wording/request.js';
import { Failure, messageOf } from '../../core/failure.js';

/** Output has settled when the pane has been quiet this long. */
const SETTLE_MS = 1500;
const SILENCE = 'NOTHING';
const SAYS_NOTHING = new RegExp(`^\\W*${SILENCE}(\\W*$|\\W*\\n| to (report|say|add))|^\\W*$`, 'i');

/** Has the model look at the pane with a goal in mind. It can only speak: a call that it makes is dropped. */
export class Watcher {
  private readonly conversation: Conversation;
  private watch: { goal: string; destination: string | undefined } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private looking: AbortController | undefined;

  constructor(conversation: Conversation) {
    this.conversation = conversation;
    conversation.onDemand(() => this.looking?.abort());
  }

  get goal(): string | undefined {
    return this.watch?.goal;
  }

  /** False when the user would not have the pane sent to a model on another machine. */
  start(goal: string): Promise<boolean> {
    return this.conversation.inTurn(async (scope) => {
      const { name, destination } = await scope.models.ready(scope.signal);
      const warning = `While it watches, ${name} gets your pane's new output without your asking.`;
      if (destination && !isYes(await askToSend(destination, warning, scope))) return false;
      this.watch = { goal, destination };
      this.conversation.announceStatus({ watching: true });
      return true;
    });
  }

  stop(): void {
    clearTimeout(this.timer);
    this.looking?.abort();
    this.watch = undefined;
    this.conversation.announceStatus({ watching: false });
  }

  /** The pane has printed, or a command has ended. */
  noteActivity(hasEnded = false): void {
    if (!this.watch) return;
    clearTimeout(this.timer);
    if (hasEnded) void this.look();
    else this.timer = setTimeout(() => void this.look(), SETTLE_MS).unref();
  }

  private async look(): Promise<void> {
    if (this.conversation.isBusy) return this.noteActivity();
    const work = this.conversation.inTurn(async (scope) => {
      const signal = AbortSignal.any([scope.signal, looking.signal]);
      await this.ask({ ...scope, signal }).catch((error: unknown) => {
        if (signal.aborted) return;
        this.stop();
        scope.emit({ type: 'error', message: `Watching has stopped. ${messageOf(error)}` });
      });
    });
    const looking = new AbortController();
    this.looking = looking;
    await work;
  }

  private async ask(scope: TurnScope): Promise<void> {
    const { pendingContext } = this.conversation;
    const { models, thread, emit, signal } = scope;
    const model = await models.ready(signal);
    if (!this.watch) return;
    if (model.destination && model.destination !== this.watch.destination) {
      throw new Failure('failed', `The model is now at ${model.destination}. Start /watch again to allow that.`);
    }
    const draft = await pendingContext.draft(scope);
    if (!pendingContext.hasNews) return;
    const { goal } = this.watch;
    const task = `[panemate: You are watching the terminal for this: ${goal}\nIf the new output matters to that, say why in a sentence or two. If not, reply ${SILENCE}. Call no tool.]`;
    const gist = pendingContext.commit(draft, thread);
    thread.add({ message: { role: 'user', content: `${draft.text}\n\n${task}` }, gist });
    if (!thread.budget.fits(thread.request)) thread.compact();

    const { request } = thread;
    const blockTerms = { wish: 'explanation', succeeded: [] } as const;
    const { text, usage, reason } = await streamReply(model, { ...request, blockTerms }, { ...scope, emit: () => {} });
    if (usage) thread.budget.learn(request, usage);
    thread.add({ message: { role: 'assistant', content: text.trim() || SILENCE, calls: [] }, gist: [] });
    if (SAYS_NOTHING.test(text.trim())) return;
    emit({ type: 'notice', message: `Watching: ${oneLine(goal)}` });
    emit({ type: 'text', text });
    emit({ type: 'reply_end', cut: reason === 'length' });
  }
}

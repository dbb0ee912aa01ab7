import { messageOf } from '../core/failure.js';
import type { RunningCommand, TurnScope } from './scope.js';

/** Side questions: they are answered while a turn waits at a card or for a command, and the turn then goes on. */
export class Asides {
  running: RunningCommand | undefined;
  private line: Promise<void> = Promise.resolve();
  private readonly unanswered = new Set<AbortController>();
  /** Tells the model that the task goes on. */
  private goBack: (() => void) | undefined;

  /** `askLater` gets a question that cannot be answered without a tool. */
  ask(question: string, turn: TurnScope, askLater: (question: string) => void): void {
    const asking = new AbortController();
    const signal = AbortSignal.any([turn.signal, asking.signal]);
    this.unanswered.add(asking);
    this.line = this.line.then(async () => {
      turn.emit({ type: 'aside', text: question });
      try {
        const { answerAside, returnToTask } = await import('./side-answer.js');
        signal.throwIfAborted();
        this.goBack = (): void => returnToTask(turn.thread);
        if (!(await answerAside(question, this.running, { ...turn, signal }))) askLater(question);
      } catch (error) {
        if (!signal.aborted) turn.emit({ type: 'error', message: messageOf(error) });
      }
      this.unanswered.delete(asking);
      turn.emit({ type: 'aside_end' });
      if (this.running) turn.emit({ type: 'waiting', callId: this.running.callId, wait: this.running.wait });
    });
  }

  /** Tells whether there was an answer to stop. */
  stop(): boolean {
    const live = [...this.unanswered].filter(({ signal }) => !signal.aborted);
    for (const asking of live) asking.abort();
    return live.length > 0;
  }

  /** A step's result waits here, so that it does not come between a question and its answer. */
  async settle(): Promise<void> {
    while (this.unanswered.size > 0) await this.line;
    this.goBack?.();
    this.goBack = undefined;
  }
}

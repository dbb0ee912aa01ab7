import type { ReplyPiece } from '../core/model.js';
import type { CheckedCall } from './call-check.js';

export interface LoggedCall {
  finding: CheckedCall;
  /** Where it stood in the reply's text. */
  offset: number;
}

/** Keeps the calls of one channel. A call made while thinking counts only as long as nothing comes after it. */
export class CallLog {
  answered: LoggedCall[] = [];
  /** The calls with which the thinking ends so far. */
  callsInThinking: LoggedCall[] = [];
  hasAnswer = false;
  /** How many of `answered` have prose after them. */
  #followed = 0;

  get hasFindings(): boolean {
    return this.answered.length > 0;
  }

  get isLastFollowed(): boolean {
    return this.hasFindings && this.#followed === this.answered.length;
  }

  add(entry: LoggedCall, mode: ReplyPiece['type']): void {
    if (mode === 'thinking') {
      this.callsInThinking.push(entry);
      return;
    }
    this.answered.push(entry);
    this.callsInThinking = [];
  }

  sawProse(mode: ReplyPiece['type']): void {
    if (this.callsInThinking.length > 0) this.callsInThinking = [];
    if (mode === 'thinking') return;
    this.hasAnswer = true;
    this.#followed = this.answered.length;
  }

  /** What looked like the answer so far was thinking. */
  wasAllThinking(): void {
    if (this.hasFindings) this.callsInThinking = this.answered.slice(this.#followed);
    this.answered = [];
    this.hasAnswer = false;
    this.#followed = 0;
  }
}

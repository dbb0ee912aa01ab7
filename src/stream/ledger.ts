import type { ReplyPiece } from '../core/model.js';
import type { Finding } from './call-check.js';

export interface Entry {
  finding: Finding;
  /** Where it stood in the reply's text. */
  offset: number;
}

/** Keeps the calls of one channel. A call made while thinking counts only as long as nothing comes after it. */
export class Ledger {
  answered: Entry[] = [];
  /** The calls with which the thinking ends so far. */
  pondered: Entry[] = [];
  hasAnswer = false;
  /** How many of `answered` have prose after them. */
  #followed = 0;

  get hasFindings(): boolean {
    return this.answered.length > 0;
  }

  add(entry: Entry, mode: ReplyPiece['type']): void {
    if (mode === 'thinking') {
      this.pondered.push(entry);
      return;
    }
    this.answered.push(entry);
    this.pondered = [];
  }

  sawProse(mode: ReplyPiece['type']): void {
    if (this.pondered.length > 0) this.pondered = [];
    if (mode === 'thinking') return;
    this.hasAnswer = true;
    this.#followed = this.answered.length;
  }

  /** What looked like the answer so far was thinking. */
  wasAllThinking(): void {
    if (this.hasFindings) this.pondered = this.answered.slice(this.#followed);
    this.answered = [];
    this.hasAnswer = false;
    this.#followed = 0;
  }
}

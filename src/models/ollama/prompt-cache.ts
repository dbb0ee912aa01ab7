import type { Usage } from '../../core/model.js';
import type { RunnerRecord } from '../../store/runners.js';
import type { ListedModel } from './catalog.js';
import { flatten, type Prompt, sharedLength, startOf } from './prompt.js';

/** A template's own words around the last message, which are read again with each request. */
const FRAME_LENGTH = 30;
/** A shorter text says more of overheads than of the model. */
const MIN_SAMPLE_LENGTH = 100;
const MIN_RECORDED_MS = 10_000;
const CLOCK_SLACK_MS = 3000;

/** What the server holds of the last prompt, as far as can be told from here, and how long the rest of one will take. */
export class PromptCache {
  /** For each character. Undefined until it is measured, unless a guess was given. */
  msEach: number | undefined;
  #held: Prompt | undefined;
  #heldText = '';
  /** Nothing has been sent yet, so the server may hold what an earlier run sent. */
  #isUnknown = true;
  /** The last request ended within this span of `Date.now()`. */
  #used = { from: 0, to: 0 };

  constructor(msEach: number | undefined) {
    this.msEach = msEach;
  }

  get held(): Prompt | undefined {
    return this.#held;
  }

  /** What losing the cache would cost. */
  get worthMs(): number {
    return this.#heldText.length * (this.msEach ?? 0);
  }

  unreadLength(prompt: Prompt): number {
    const text = flatten(prompt);
    return text.length - sharedLength(text, this.#heldText);
  }

  /** As much more of the prompt as is read in `ms`. Undefined when little more than that is left. */
  nextPiece(prompt: Prompt, ms: number): Prompt | undefined {
    const [unread, length] = [this.unreadLength(prompt), Math.max(MIN_SAMPLE_LENGTH, ms / (this.msEach ?? 0))];
    return unread > 1.5 * length ? startOf(prompt, flatten(prompt).length - unread + Math.round(length)) : undefined;
  }

  /** Ollama reads a prompt to its end, even when the request is dropped. Returns what learns from its time. */
  noteSent(prompt: Prompt, isPiece = false): (usage: Usage | undefined) => void {
    const unread = this.unreadLength(prompt);
    const isTelling = unread >= MIN_SAMPLE_LENGTH && (isPiece || !this.#isUnknown);
    this.hold(prompt);
    return (usage) => {
      if (!usage?.readingMs || unread < MIN_SAMPLE_LENGTH) return;
      const msEach = usage.readingMs / (unread + FRAME_LENGTH);
      // A first prompt may have been cached, so it can only show that the model is slower.
      this.msEach = isTelling
        ? (msEach + Math.min(this.msEach ?? msEach, 2 * msEach)) / 2
        : Math.max(msEach, this.msEach ?? 0);
    };
  }

  hold(prompt: Prompt | undefined): void {
    this.#held = prompt;
    this.#heldText = prompt ? flatten(prompt) : '';
    this.#isUnknown = false;
  }

  noteUse(from = Date.now()): void {
    this.#used = { from, to: Date.now() };
  }

  /** Ollama puts off unloading at each request's end, so that time shows whether another program has used the model. */
  checkAgainst(loaded: ListedModel | undefined, keepAliveMs: number | undefined): void {
    const usedAt = Date.parse(loaded?.expires_at ?? '') - (keepAliveMs ?? Number.NaN);
    if (!loaded || usedAt < this.#used.from - CLOCK_SLACK_MS || usedAt > this.#used.to + CLOCK_SLACK_MS)
      this.hold(undefined);
  }

  /** A second question about the same piped text must not start over, which its first piece would make it do. */
  async recall(prompt: Prompt, record: RunnerRecord): Promise<void> {
    const { length, hash } = (this.#isUnknown && record.load().read) || {};
    if (length && hash === (await hashOf(flatten(prompt).slice(0, length)))) this.hold(startOf(prompt, length));
  }

  async saveTo(record: RunnerRecord): Promise<void> {
    if (this.worthMs < MIN_RECORDED_MS) return;
    const text = this.#heldText.slice(0, Math.max(0, this.#heldText.lastIndexOf('\n\n')));
    await record.save({ read: { length: text.length, hash: await hashOf(text) } });
  }
}

async function hashOf(text: string): Promise<string> {
  return (await import('node:crypto')).createHash('sha256').update(text).digest('hex').slice(0, 8);
}

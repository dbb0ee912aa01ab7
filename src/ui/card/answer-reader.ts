import { stripVTControlCharacters } from 'node:util';
import type { Key } from '../screen/keyboard.js';

/** After so long with no key, the next one is meant for what is on the screen. */
export const QUIET_MS = 300;
/** A letter that no key follows for so long was not the start of a word. */
export const LETTER_MS = 400;

const WORDS = ['yes', 'no'];

export type Reading =
  /** The key may yet turn out to be an answer. */
  | { is: 'held' }
  /** `word` is a letter of the card, `yes`, `no`, or empty for Enter alone. */
  | { is: 'answer'; word: string }
  /** The key is part of a reply, and `before` is what had been held. */
  | { is: 'text'; before: string };

/** Tells the answer to a card from a reply, type-ahead and pastes. It is told the time, and does no I/O. */
export class AnswerReader {
  /** The start of an answer, or of a reply. */
  held = '';
  /** The keyboard has been quiet at some time since the card was drawn. */
  isNoticed = false;
  /** All of the editor's text was typed by hand, at this card. */
  vouchesForEditor = false;
  private readonly words: string[];
  private readonly bareLetters: string[];
  private isDrawn = false;
  /** No key has gone to the editor since the keyboard was last quiet. */
  private calm = false;
  /** Tab has moved the keys to the card, although the editor holds text. */
  private tabbed = false;
  private quietAt: number | undefined;
  private letterAt: number | undefined;

  /** Any of the `letters` answers with Enter, and the `bareLetters` also with a pause. */
  constructor(letters: string[], bareLetters: string[]) {
    this.words = [...letters, ...WORDS];
    this.bareLetters = bareLetters;
  }

  /** When `wake` has something to do. */
  get wakeAt(): number | undefined {
    return this.quietAt ?? this.letterAt;
  }

  /** The text as an answer, if it is one. */
  wordIn(text: string): string | undefined {
    return this.words.find((word) => word === text.trim().toLowerCase());
  }

  hasKeys(editorHasText: boolean): boolean {
    return this.tabbed ? this.isNoticed : this.calm && !editorHasText;
  }

  /** False for a key that is typed ahead, pasted, or goes on a text. */
  isFor(key: Key, editorHasText: boolean): boolean {
    return this.hasKeys(editorHasText) && isByHand(key);
  }

  drawn(now: number): void {
    if (!this.isDrawn) this.quietAt = now + QUIET_MS;
    this.isDrawn = true;
  }

  /** The keys have been elsewhere, so the next ones are type-ahead again. */
  lookedAway(): void {
    this.release();
    this.isDrawn = false;
    this.isNoticed = false;
    this.vouchesForEditor = false;
    this.quietAt = undefined;
  }

  /** Every key that came by `now` must have been read. Returns a letter that has become an answer. */
  wake(now: number): string | undefined {
    if (this.quietAt !== undefined && now >= this.quietAt) {
      this.quietAt = undefined;
      this.isNoticed = true;
      this.calm = true;
    }
    return this.letterAt !== undefined && now >= this.letterAt ? this.take() : undefined;
  }

  /** For a key that something else has taken. */
  noteKey(now: number): void {
    this.letterAt = undefined;
    if (this.isDrawn) this.quietAt = now + QUIET_MS;
  }

  read(key: Key, editorHasText: boolean, now: number): Reading {
    this.noteKey(now);
    if (key.name === 'tab' && !key.burst && !this.held) {
      this.tabbed = editorHasText && !this.tabbed;
      return { is: 'held' };
    }
    const reading = this.isFor(key, editorHasText) ? this.readOwn(key, now) : undefined;
    if (reading) return reading;
    // A line that no character began, such as a request recalled with Up, was not typed here.
    if (!editorHasText) this.vouchesForEditor = this.isNoticed && this.held + key.text !== '';
    this.vouchesForEditor &&= isByHand(key);
    return { is: 'text', before: this.release() };
  }

  /** Gives up what was held, and leaves the keys to the editor. */
  release(): string {
    this.calm = false;
    this.tabbed = false;
    return this.take();
  }

  private readOwn({ name, text }: Key, now: number): Reading | undefined {
    if (name === 'enter') {
      return !this.held || this.wordIn(this.held) ? { is: 'answer', word: this.take().toLowerCase() } : undefined;
    }
    const longer = this.held + text;
    if (name === 'backspace' && this.held) this.held = this.held.slice(0, -1);
    else if (text && this.words.some((word) => word.startsWith(longer.toLowerCase()))) {
      this.held = longer;
      // Never a capital: that is how a sentence starts, and Shift slows the next key.
      if (this.bareLetters.includes(longer)) this.letterAt = now + LETTER_MS;
    } else return undefined;
    return { is: 'held' };
  }

  private take(): string {
    const { held } = this;
    this.held = '';
    this.letterAt = undefined;
    return held;
  }
}

/** A slow link delivers several keys in one piece. That counts when it holds only an answer, or keys that move. */
function isByHand({ name, burst }: Key): boolean {
  if (name === 'paste') return false;
  if (!burst) return true;
  const typed = stripVTControlCharacters(burst).toLowerCase();
  return /^ +\r?$/.test(typed) || WORDS.some((word) => `${word}\r`.includes(typed));
}

import type { ReadStream } from 'node:tty';
import { printable } from '../../privacy/control-characters.js';
import { widthOf } from '../../text/columns.js';
import { editField } from '../card/text-field.js';
import { type Key, KeyParser } from '../screen/keyboard.js';

export interface Line {
  text: string;
  /** When its first key came, on the clock of `performance.now()`. */
  begunAt: number;
}

export interface LineHandlers {
  echo(text: string): void;
  onLine(line: Line): void;
  /** Esc, or Ctrl-C on an empty line. */
  onStop(key: 'escape' | 'ctrl+c'): void;
  onEnd(): void;
  onTyping?(text: string): void;
  /** For Up and Down, the latest first. */
  recall?(): string[];
}

const ENTERS = ['enter', 'ctrl+j'];
const ERASES = ['backspace', 'ctrl+w', 'ctrl+u', 'alt+backspace'];
const RECALLS: Record<string, number> = { up: 1, down: -1 };

/**
 * Reads lines as a terminal's own line mode would, and writes nothing but text and backspaces. That mode itself would
 * send Ctrl-C to panemate's helpers too, cut a long paste, and hide whether a line was begun before a card.
 */
export class LineReader {
  isHidden = false;
  isReading = false;
  private readonly input: ReadStream;
  private readonly handlers: LineHandlers;
  private readonly parser = new KeyParser((key) => (this.keys ? this.keys.push(key) : this.press(key, false)));
  /** Those of the chunk that is being read. */
  private keys: Key[] | undefined;
  private line: Line = { text: '', begunAt: 0 };
  private recalled = -1;
  private wasRaw = false;
  private isStopped = false;

  constructor(input: ReadStream, handlers: LineHandlers) {
    this.input = input;
    this.handlers = handlers;
  }

  /** What has been typed and not yet sent, as it may be shown. */
  get pending(): string {
    return this.isHidden ? '' : this.line.text;
  }

  /** From now on nothing of a line is shown, not even its length. */
  hide(): void {
    this.line = { text: '', begunAt: 0 };
    this.isHidden = true;
  }

  /** Drops what was typed unseen. */
  reveal(): void {
    if (this.isHidden) this.hide();
    this.isHidden = false;
  }

  /** Lets another program have the terminal meanwhile. */
  async lend(work: () => Promise<void>): Promise<void> {
    this.release();
    try {
      await work();
    } finally {
      if (!this.isStopped) this.start();
    }
  }

  start(): void {
    const { input } = this;
    if (this.isReading) return;
    this.isReading = true;
    this.wasRaw = input.isRaw;
    if (input.isTTY) input.setRawMode(true);
    input.on('data', this.feed).on('end', this.end).on('error', this.end).resume();
  }

  /** A command that has had the terminal leaves it paused. */
  resume(): void {
    if (this.isReading) this.input.resume();
  }

  /** Leaves the terminal as it was. */
  stop(): void {
    this.isStopped = true;
    this.parser.close();
    this.release();
  }

  private release(): void {
    const { input } = this;
    if (!this.isReading) return;
    this.isReading = false;
    input.off('data', this.feed).off('end', this.end).pause();
    if (input.isTTY && !input.destroyed) input.setRawMode(this.wasRaw);
    input.off('error', this.end);
  }

  private readonly feed = (chunk: Buffer | string): void => {
    // The other listener is a command that runs on this terminal, and the keys are its own.
    if (this.input.listenerCount('data') > 1) return;
    const all: Key[] = [];
    this.keys = all;
    this.parser.feed(chunk);
    this.keys = undefined;
    const keys: Key[] = [];
    for (const [at, key] of all.entries()) {
      const last = keys.at(-1);
      // A paste is echoed by the line, and not by the letter.
      if (last?.text && key.text) last.text += key.text;
      else if (key.name !== 'ctrl+j' || all[at - 1]?.name !== 'enter') keys.push(key);
    }
    for (const [at, key] of keys.entries()) this.press(key, this.input.isTTY && at < keys.length - 1);
  };

  private readonly end = (): void => {
    if (this.line.text && !this.input.isTTY) this.send();
    this.handlers.onEnd();
  };

  /** An Enter that more keys follow in the same instant is a paste's, and only starts a new line. */
  private press(key: Key, isFollowed: boolean): void {
    const { name } = key;
    const { text } = this.line;
    if (!this.isReading) return;
    if (ENTERS.includes(name)) {
      if (isFollowed && text && !text.startsWith('/') && !this.isHidden) this.change(`${text}\n`);
      else this.send();
    } else if (name === 'ctrl+c' && text && !this.isHidden) this.change('');
    else if (name === 'ctrl+c' || name === 'escape') this.handlers.onStop(name);
    else if (name === 'ctrl+d' && !text) this.handlers.onEnd();
    else if (RECALLS[name] && !this.isHidden) this.recall(RECALLS[name]);
    else if (ERASES.includes(name)) this.change(editField({ text, cursor: text.length }, key).text);
    else if (key.text || name === 'tab') this.change(text + (key.text ? printable(key.text) : '\t'));
  }

  private recall(step: number): void {
    const earlier = this.handlers.recall?.() ?? [];
    this.recalled = Math.max(-1, Math.min(this.recalled + step, earlier.length - 1));
    this.change(printable(earlier[this.recalled] ?? ''));
    // It was not typed at any card.
    this.line.begunAt = Number.NEGATIVE_INFINITY;
  }

  private change(text: string): void {
    const { text: before, begunAt } = this.line;
    this.line = { text, begunAt: before ? begunAt : performance.now() };
    if (this.isHidden || !this.input.isTTY) return;
    const kept = text.startsWith(before) ? before : before.startsWith(text) ? text : '';
    const gone = before.slice(kept.length);
    // A backspace cannot go up a row.
    if (/[\n\t]/.test(gone)) this.handlers.echo(`\n${text}`);
    else this.handlers.echo('\b \b'.repeat(widthOf(gone)) + text.slice(kept.length));
    this.handlers.onTyping?.(text);
  }

  private send(): void {
    const { text, begunAt } = this.line;
    this.line = { text: '', begunAt: 0 };
    this.recalled = -1;
    this.handlers.echo('\n');
    this.handlers.onLine({ text, begunAt: text ? begunAt : performance.now() });
  }
}

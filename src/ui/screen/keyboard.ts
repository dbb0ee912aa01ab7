import { StringDecoder } from 'node:string_decoder';
import type { ReadStream } from 'node:tty';
import { stripVTControlCharacters } from 'node:util';
import { parseKey } from '@earendil-works/pi-tui/dist/keys.js';
import { StdinBuffer } from '@earendil-works/pi-tui/dist/stdin-buffer.js';
import type { Screen } from './live-region.js';

export interface Key {
  /** Such as `y`, `enter`, `ctrl+c` or `paste`. */
  name: string;
  /** As the terminal sent it. */
  bytes: string;
  /** What it would add to a text. Empty for a key that only commands. */
  text: string;
  /** All that came in the same instant, when that is more than a hand can type: a paste that was not marked as one. */
  burst?: string;
}

const MARK_PASTES = '\x1b[?2004h';
const STOP_MARKING_PASTES = '\x1b[?2004l';
const TWO_CHARACTERS_OR_LINES = /\P{Cc}\p{Cc}*\P{Cc}|[\r\n]./su;
const REPORT_FOCUS = '\x1b[?1004h';
const STOP_REPORTING_FOCUS = '\x1b[?1004l';
const FOCUS_GAINED = '\x1b[I';
const FOCUS_LOST = '\x1b[O';

/** Ctrl-G, or the shells' Ctrl-X Ctrl-E. */
export function asksForEditor(name: string, previous: string): boolean {
  return name === 'ctrl+g' || (name === 'ctrl+e' && previous === 'ctrl+x');
}

/** Takes the terminal's keys until the returned function is called, which leaves the terminal as it was. */
export function readKeys(
  input: ReadStream,
  screen: Screen,
  onKey: (key: Key) => void,
  onFocus?: () => void,
): () => void {
  const parser = new KeyParser((key) => {
    if (!reading || key.bytes === FOCUS_LOST) return;
    if (key.bytes === FOCUS_GAINED) onFocus?.();
    else onKey(key);
  });
  const feed = (chunk: Buffer | string): void => parser.feed(chunk);
  const wasRaw = input.isRaw;
  let reading = true;
  if (input.isTTY) input.setRawMode(true);
  screen.write(MARK_PASTES + (onFocus ? REPORT_FOCUS : ''));
  input.on('data', feed).resume();
  return () => {
    reading = false;
    parser.close();
    input.off('data', feed).pause();
    screen.write(STOP_MARKING_PASTES + (onFocus ? STOP_REPORTING_FOCUS : ''));
    if (input.isTTY && !input.destroyed) input.setRawMode(wasRaw);
  };
}

/** Turns what a terminal sends into keys. */
export class KeyParser {
  private readonly decoder = new StringDecoder('utf8');
  private readonly sequences = new StdinBuffer();
  private burst: string | undefined;
  private highSurrogate = '';

  constructor(onKey: (key: Key) => void) {
    this.sequences.on('paste', (pasted) => onKey({ name: 'paste', bytes: '', text: pasted.replace(/\r\n?/g, '\n') }));
    this.sequences.on('data', (sequence) => {
      // The buffer hands over text by UTF-16 unit.
      const bytes = this.highSurrogate + sequence;
      this.highSurrogate = /^[\ud800-\udbff]$/.test(bytes) ? bytes : '';
      if (this.highSurrogate) return;
      const text = /^\P{Cc}+$/u.test(bytes) ? bytes : '';
      const name = bytes === '\n' ? 'ctrl+j' : (parseKey(bytes) ?? text);
      onKey({ name, bytes, text, burst: this.burst });
    });
  }

  feed(chunk: Buffer | string): void {
    const text = this.decoder.write(chunk);
    if (!text) return;
    this.burst = TWO_CHARACTERS_OR_LINES.test(stripVTControlCharacters(text)) ? text : undefined;
    this.sequences.process(text);
  }

  close(): void {
    this.sequences.destroy();
  }
}

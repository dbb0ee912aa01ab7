import { Writable } from 'node:stream';
import type { Environment } from '../../core/shell.js';

/** Output that only ever grows at its end. What panemate says starts on a row of its own, also past a prompt. */
export class LineWriter {
  /** For the printer. Since it is no terminal, that draws no spinner on it and wraps nothing. */
  readonly stream = new Writable({
    decodeStrings: false,
    write: (text: string, _, done) => {
      this.write(text, 'printer');
      done();
    },
  });
  private readonly output: Writable;
  private readonly echoes: boolean;
  /** Who has begun the last row. Unset at the start of an empty one. */
  private rowOf: 'user' | 'printer' | undefined;

  constructor(output: Writable, { INSIDE_EMACS = '' }: Environment) {
    this.output = output;
    // That shell buffer has shown the line by the time it sends it.
    this.echoes = !INSIDE_EMACS.includes('comint');
  }

  get isAtPrompt(): boolean {
    return this.rowOf === 'user';
  }

  say(rows: string[]): void {
    this.output.write([...(this.rowOf ? [''] : []), ...rows].map((row) => `${row}\n`).join(''));
    this.rowOf = undefined;
  }

  prompt(typed: string): void {
    this.say([]);
    this.write(`> ${typed}`, 'user');
  }

  echo(text: string): void {
    if (text === '\n' && !this.rowOf) return;
    if (this.echoes) this.write(text, 'user');
    else if (text === '\n') this.rowOf = undefined;
  }

  private write(text: string, by: 'user' | 'printer'): void {
    if (!text) return;
    this.output.write(this.rowOf && this.rowOf !== by && text !== '\n' ? `\n${text}` : text);
    this.rowOf = text.endsWith('\n') ? undefined : by;
  }
}

import { printable } from '../../privacy/control-characters.js';

/** Half of a CRLF, or of a surrogate pair. */
const UNFINISHED = /[\r\ud800-\udbff]$/;

/** `printable` for text that comes in pieces: any chunking gives one result. */
export class PrintableStream {
  private held = '';

  feed(piece: string): string {
    const text = this.held + piece;
    this.held = UNFINISHED.exec(text)?.[0] ?? '';
    return printable(text.slice(0, text.length - this.held.length));
  }

  finish(): string {
    const rest = printable(this.held);
    this.held = '';
    return rest;
  }
}

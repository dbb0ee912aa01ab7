import { printable } from '../../privacy/control-characters.js';
import { renderLine } from '../output/render.js';

const LONGEST_HELD_LINE = 8192;

/** Turns a command's bytes into whole lines of text that cannot drive a terminal. */
export class LineEcho {
  private readonly decoder = new TextDecoder();
  private readonly echo: (text: string) => void;
  private openLine = '';

  constructor(echo: (text: string) => void) {
    this.echo = echo;
  }

  write(bytes: Uint8Array): void {
    const lines = (this.openLine + this.decoder.decode(bytes, { stream: true })).split('\n');
    this.openLine = lines.pop() ?? '';
    if (this.openLine.length > LONGEST_HELD_LINE) {
      lines.push(this.openLine);
      this.openLine = '';
    }
    this.send(lines);
  }

  finish(): void {
    const rest = this.openLine + this.decoder.decode();
    if (rest) this.send([rest]);
  }

  private send(lines: string[]): void {
    if (lines.length > 0) this.echo(printable(`${lines.map(renderLine).join('\n')}\n`));
  }
}

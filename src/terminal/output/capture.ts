import { keptPart } from '../../privacy/secrets/cutting.js';
import { continuesCharacter } from './clip.js';
import { bytesCutMark } from './cut-marks.js';
import { CutMiddle } from './cut-middle.js';
import { MainScreenFilter } from './main-screen.js';
import { renderText } from './render.js';

const HEAD_BYTES = 64 * 1024;
const TAIL_BYTES = 64 * 1024;
/** A cut moves to a line's end if one is this near. */
const NEAR_BYTES = 8192;
/** This much of each end of the middle is held too, since it may show that a value beside it is a secret. */
const MARGIN_BYTES = 16_384;

/**
 * What one command printed, to a terminal or a pipe, in bounded memory.
 * Bytes are held as Latin-1 strings, one character a byte, and decoded only when the text is asked for.
 */
export class OutputCapture {
  private readonly columns: number;
  private readonly mainScreen = new MainScreenFilter();
  /** Set once the output has outgrown the head and the tail. */
  private cut: { head: string; pastHead: string; beforeTail: string; middle: CutMiddle } | undefined;
  private latest = '';

  constructor(columns: number) {
    this.columns = columns;
  }

  write(bytes: Uint8Array): void {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    for (let start = 0; start < buffer.length; start += TAIL_BYTES) {
      this.latest += this.mainScreen.feed(buffer.toString('latin1', start, start + TAIL_BYTES));
      if (this.latest.length > HEAD_BYTES + TAIL_BYTES) this.dropToTail();
    }
  }

  /** The output so far as a person saw it, with any cut marked. */
  async text(): Promise<string> {
    if (!this.cut) return this.render(this.latest);
    const { head, pastHead } = this.cut;
    const middle = this.cut.middle.copy();
    const start = tailStart(this.latest);
    middle.add(this.latest.slice(0, start));
    const beforeTail = this.cut.beforeTail + this.latest.slice(0, start);
    const tail = this.latest.slice(start);

    const headIsWhole = head.endsWith('\n');
    // A line that is drawn again and again lost nothing that stayed on the screen.
    const redrawn = /^\r[^\n]/.test(tail);
    if (middle.lines === 0 && redrawn) return this.render(head + tail);
    const headText = keptPart('', await this.render(head), await this.render(pastHead));
    const tailText = keptPart(await this.render(beforeTail), await this.render(tail), '');
    if (middle.lines === 0) return headText + bytesCutMark(middle.openLineBytes) + tailText;
    return [
      headText,
      headIsWhole ? '' : `${bytesCutMark(middle.firstLineBytes)}\n`,
      middle.summary(headIsWhole ? 0 : 1),
      middle.openLineBytes === 0 || redrawn ? '' : bytesCutMark(middle.openLineBytes),
      tailText,
    ].join('');
  }

  private dropToTail(): void {
    if (!this.cut) {
      const end = headEnd(this.latest);
      const pastHead = this.latest.slice(end, end + MARGIN_BYTES);
      this.cut = { head: this.latest.slice(0, end), pastHead, beforeTail: '', middle: new CutMiddle() };
      this.latest = this.latest.slice(end);
    }
    const dropped = this.latest.slice(0, -TAIL_BYTES);
    this.cut.middle.add(dropped);
    this.cut.beforeTail = (this.cut.beforeTail + dropped.slice(-MARGIN_BYTES)).slice(-MARGIN_BYTES);
    this.latest = this.latest.slice(-TAIL_BYTES);
  }

  private render(bytes: string): Promise<string> {
    // Streaming holds back a character whose last bytes have not come yet.
    return renderText(new TextDecoder().decode(Buffer.from(bytes, 'latin1'), { stream: true }), this.columns);
  }
}

function headEnd(bytes: string): number {
  const lineEnd = bytes.lastIndexOf('\n', HEAD_BYTES - 1);
  if (lineEnd >= HEAD_BYTES - NEAR_BYTES) return lineEnd + 1;
  const redraw = bytes.lastIndexOf('\r', HEAD_BYTES - 1);
  if (redraw >= HEAD_BYTES - NEAR_BYTES) return redraw;
  let end = HEAD_BYTES;
  while (end > HEAD_BYTES - 3 && continuesCharacter(bytes.charCodeAt(end))) end--;
  return end;
}

function tailStart(bytes: string): number {
  const near = bytes.slice(0, NEAR_BYTES);
  if (near.includes('\n')) return near.indexOf('\n') + 1;
  if (near.includes('\r')) return near.indexOf('\r');
  let start = 0;
  while (start < 3 && continuesCharacter(bytes.charCodeAt(start))) start++;
  return start;
}

import { withoutSecrets } from '../../privacy/secrets/cutting.js';
import { isBinaryLine } from './binary.js';
import { shortenLine } from './clip.js';
import { linesCutMark } from './cut-marks.js';
import { errorShape, findErrorWord, isErrorLine } from './error-lines.js';
import { renderLine } from './render.js';

/** Half are the first errors, and half the latest. */
const MAX_ERRORS = 60;
const MAX_ERROR_BYTES = 400;
/** A longer line is counted but not read. */
const MAX_LINE_BYTES = 8192;

/** The middle of a long output, of which only counts and error lines are kept. Text is one character a byte. */
export class CutMiddle {
  /** Line ends seen. */
  lines = 0;
  /** Bytes before the first line end. */
  firstLineBytes = 0;
  /** Bytes since the last line end. */
  openLineBytes = 0;
  /** Those bytes, or the last of them. */
  openLine = '';
  private errors: { number: number; text: string; shape: string }[] = [];
  private shapes = new Set<string>();

  add(piece: string): void {
    const lastEnd = piece.lastIndexOf('\n');
    if (this.lines === 0) this.firstLineBytes += lastEnd < 0 ? piece.length : piece.indexOf('\n');
    if (lastEnd >= 0) {
      this.scan(this.openLine + piece.slice(0, lastEnd + 1));
      this.openLine = '';
      this.openLineBytes = 0;
    }
    const open = piece.slice(lastEnd + 1);
    this.openLine = (this.openLine + open).slice(-MAX_LINE_BYTES);
    this.openLineBytes += open.length;
  }

  copy(): CutMiddle {
    return Object.assign(new CutMiddle(), this, { errors: [...this.errors], shapes: new Set(this.shapes) });
  }

  /** The error lines and marks that stand for every whole line from number `first` on. */
  summary(first: number): string {
    let text = '';
    let next = first;
    for (const error of this.errors.filter(({ number }) => number >= first)) {
      if (error.number > next) text += `${linesCutMark(error.number - next)}\n`;
      const fits = Buffer.byteLength(error.text) <= MAX_ERROR_BYTES;
      text += `${fits ? error.text : shortenLine(withoutSecrets(error.text), MAX_ERROR_BYTES)}\n`;
      next = error.number + 1;
    }
    return this.lines > next ? `${text}${linesCutMark(this.lines - next)}\n` : text;
  }

  private scan(wholeLines: string): void {
    let word = findErrorWord(wholeLines, 0);
    for (let start = 0; start < wholeLines.length; this.lines++) {
      const end = wholeLines.indexOf('\n', start);
      if (word >= 0 && word < end) {
        if (end - start < MAX_LINE_BYTES) this.consider(wholeLines.slice(start, end));
        word = findErrorWord(wholeLines, end);
      }
      start = end + 1;
    }
  }

  private consider(raw: string): void {
    const shape = errorShape(raw);
    if (this.shapes.has(shape)) return;
    const decoded = Buffer.from(raw, 'latin1').toString();
    const text = renderLine(decoded);
    if (!isErrorLine(text) || isBinaryLine(decoded)) return;
    if (this.errors.length === MAX_ERRORS) {
      for (const dropped of this.errors.splice(MAX_ERRORS / 2, 1)) this.shapes.delete(dropped.shape);
    }
    this.errors.push({ number: this.lines, text, shape });
    this.shapes.add(shape);
  }
}

// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal sequences are made of control characters
import { OutputCapture } from '../../output/capture.js';
import { renderLine } from '../../output/render.js';
import { asksOutright } from '../observe/prompts.js';

/** How much of what comes next is the echo of the user's typing. */
export type Echo = 'line' | 'key' | 'nothing';

const TAIL_BYTES = 2048;
/** No program pauses this long in the middle of a line that asks a question, unless it waits for the answer. */
const PAUSE_MS = 200;
const LEFT_OUT = '[answer not recorded]';
const STYLE = String.raw`(?:\x1b\[[\d;]*m|\x1b\(B|\x0f)*`;
/** zsh and fish pad a row with spaces before each prompt, to show a missing last newline. */
const ROW_FILLER = new RegExp(
  String.raw`${STYLE}[^\x1b\n]{0,3}?(?<=m|B|\x0f)(?:[%#~]|\xe2\x8f\x8e|\xc2\xb6)${STYLE} {9,}\r[^\n]*$`,
);

/** ble.sh does the same by moving the cursor. */
const BLE_FILLER = new RegExp(String.raw`(?:${STYLE}\x1b7(?:(?!\x1b7)[^\n]){0,80}\x1b8)?\x1b\[\d{2,}C {2}\r\x1b\[K$`);

/** What one command prints to a pane, less what the user types at its questions and what the shell adds. */
export class OutputRecording {
  private readonly columns: number;
  private capture: OutputCapture;
  /** The latest bytes, one character a byte. */
  private tail = '';
  /** Those of them that the capture has not had yet. */
  private held = '';
  private lastWrite = performance.now();
  private echo: Echo | undefined;
  private hasLeftOut = false;

  constructor(columns: number) {
    this.columns = columns;
    this.capture = new OutputCapture(columns);
  }

  /** The line that has no end yet. */
  get openLine(): string {
    return renderLine(Buffer.from(this.tail.slice(this.tail.lastIndexOf('\n') + 1), 'latin1').toString());
  }

  /** Whether the terminal has lately echoed a Ctrl-C. */
  get showsInterrupt(): boolean {
    return this.tail.includes('^C');
  }

  expect(echo: Echo): void {
    this.echo = echo;
  }

  write(chunk: Buffer): void {
    const now = performance.now();
    if (!this.echo && now - this.lastWrite >= PAUSE_MS && asksOutright(this.openLine)) this.echo = 'line';
    this.lastWrite = now;
    const fresh = this.withoutEcho(chunk.toString('latin1'));
    const bytes = this.held + fresh;
    if (bytes.length > TAIL_BYTES) this.capture.write(Buffer.from(bytes.slice(0, -TAIL_BYTES), 'latin1'));
    this.held = bytes.slice(-TAIL_BYTES);
    this.tail = (this.tail + fresh).slice(-TAIL_BYTES);
  }

  /** The output so far. */
  text(): Promise<string> {
    this.capture.write(Buffer.from(this.held.replace(ROW_FILLER, '').replace(BLE_FILLER, ''), 'latin1'));
    this.held = '';
    return this.capture.text();
  }

  clear(): void {
    this.capture = new OutputCapture(this.columns);
    this.held = '';
  }

  private withoutEcho(bytes: string): string {
    const { echo } = this;
    if (!echo) return bytes;
    const end = { nothing: 0, key: /^[ -~]/.test(bytes) ? 1 : 0, line: bytes.search(/\r?\n|\^C/) }[echo];
    const note = end !== 0 && !this.hasLeftOut ? LEFT_OUT : '';
    this.hasLeftOut = end < 0;
    if (end < 0) return note;
    this.echo = undefined;
    return note + bytes.slice(end);
  }
}

import { randomBytes } from 'node:crypto';

/** `cwd`: the folder that the command left the shell in. `gone`: that folder does not exist. `end`: the exit status. */
export type MarkName = 'cwd' | 'gone' | 'end';

const LONGEST_MARK_BYTES = 16 * 1024;

/**
 * Takes the shell's reports out of a command's output. They travel in the output because nothing else passes through
 * both a terminal and a sandbox, and because the last one then proves that all before it has been read.
 */
export class MarkReader {
  private readonly nonce = randomBytes(8).toString('hex');
  private readonly opening = Buffer.from(`\x1e${this.nonce}`);
  private readonly onOutput: (bytes: Buffer) => void;
  private readonly onMark: (name: string, value: string) => void;
  private held: Buffer = Buffer.alloc(0);

  constructor(onOutput: (bytes: Buffer) => void, onMark: (name: string, value: string) => void) {
    this.onOutput = onOutput;
    this.onMark = onMark;
  }

  /** The command, in any shell, that prints a mark. `value` is shell text. */
  print(name: MarkName, value: string): string {
    return `printf '\\036${this.nonce}${name}=%s\\000' ${value}`;
  }

  feed(piece: Buffer): void {
    let bytes = this.held.length > 0 ? Buffer.concat([this.held, piece]) : piece;
    for (;;) {
      const start = this.startOfMark(bytes);
      if (start > 0) this.onOutput(bytes.subarray(0, start));
      bytes = bytes.subarray(start);
      const end = bytes.indexOf(0);
      if (end < 0) break;
      const [name = '', ...value] = bytes.toString('utf8', this.opening.length, end).split('=');
      this.onMark(name, value.join('='));
      bytes = bytes.subarray(end + 1);
    }
    this.held = bytes;
    if (bytes.length > LONGEST_MARK_BYTES) this.finish();
  }

  finish(): void {
    if (this.held.length > 0) this.onOutput(this.held);
    this.held = Buffer.alloc(0);
  }

  /** Where a mark starts, or may turn out to. The length when nowhere. */
  private startOfMark(bytes: Buffer): number {
    const whole = bytes.indexOf(this.opening);
    if (whole >= 0) return whole;
    const last = bytes.lastIndexOf(0x1e);
    const mayBegin = last >= 0 && bytes.subarray(last).equals(this.opening.subarray(0, bytes.length - last));
    return mayBegin ? last : bytes.length;
  }
}

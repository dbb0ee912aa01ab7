import { printable } from '../privacy/control-characters.js';
import type { TaskResult } from './run.js';

const BAR_CELLS = 20;

type Output = Pick<NodeJS.WriteStream, 'write'> & { isTTY?: boolean; columns?: number };

/** On a terminal, one bar that is drawn again. In a log, a line for each task. */
export class Progress {
  private readonly output: Output;
  private done = 0;
  private passed = 0;

  constructor(output: Output) {
    this.output = output;
  }

  /** `left` counts this task and those after it. */
  start(label: string, left: number): void {
    if (!this.output.isTTY) return;
    const total = this.done + left;
    const bar = '#'.repeat(Math.floor((this.done / total) * BAR_CELLS)).padEnd(BAR_CELLS, '.');
    const line = `[${bar}] ${this.done}/${total}, ${this.passed} passed  ${printable(label)}`;
    this.output.write(`\r${line.slice(0, (this.output.columns || 80) - 1)}\x1b[K`);
  }

  finish(label: string, { passed, seconds }: TaskResult): void {
    this.done++;
    if (passed) this.passed++;
    if (!this.output.isTTY) this.output.write(`${passed ? 'pass' : 'FAIL'}  ${printable(label)}  ${seconds} s\n`);
  }

  /** Takes the bar away. The next one counts from nothing. */
  clear(): void {
    this.done = 0;
    this.passed = 0;
    if (this.output.isTTY) this.output.write('\r\x1b[K');
  }
}

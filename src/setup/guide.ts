import { createInterface } from 'node:readline/promises';
import { setTimeout as pause } from 'node:timers/promises';
import { Failure } from '../core/failure.js';
import { printable } from '../privacy/control-characters.js';
import { roomOf, wrap } from './wrap.js';

/** How set-up speaks with the user. */
export interface Guide {
  /** Resolves to whether the user accepts the offer. A bare Enter and `--yes` do, unless `isUsual` is false. */
  offer(question: string, isUsual?: boolean): Promise<boolean>;
  say(message: string): void;
  /** Replaces the last report. `bytes` is absent for a step of unknown length. A log is spared the `detail`. */
  progress(step: string, bytes?: { done: number; total: number }, detail?: string): void;
}

const REDRAW_MS = 100;
const BAR_CELLS = 20;
const TYPED_AHEAD_MS = 100;

interface GuideOptions {
  acceptsAll?: boolean;
  /** What the user ran, up to where `--yes` would go. */
  command: string;
  output: NodeJS.WriteStream;
}

export function terminalGuide({ acceptsAll, command, output }: GuideOptions): Guide & { lackedTerminal: boolean } {
  let shown = { key: '', at: 0 };
  const say = (message: string): void => {
    const rows = wrap(printable(message), roomOf(output));
    output.write(`${output.isTTY && shown.key ? '\r\x1b[K' : ''}${rows.join('\n')}\n`);
    shown = { key: '', at: 0 };
  };
  return {
    say,
    lackedTerminal: false,
    async offer(question, isUsual = true) {
      if (acceptsAll) {
        say(`${question} ${isUsual ? 'Yes (--yes).' : `No. To be asked, run \`${command}\` at a terminal.`}`);
        return isUsual;
      }
      if (process.stdin.isTTY && output.isTTY) return askAtTerminal(printable(question), isUsual, output);
      this.lackedTerminal = true;
      say(`${question} No: there is no terminal to ask at. \`${command} --yes\` accepts every offer.`);
      return false;
    },
    progress(step, bytes, detail) {
      // A log gets a line for each tenth; a terminal gets one line, drawn again.
      const key = output.isTTY || !bytes ? step : `${step} ${Math.floor((bytes.done / bytes.total) * 10)}`;
      if (key === shown.key && (!output.isTTY || Date.now() - shown.at < REDRAW_MS)) return;
      shown = { key, at: Date.now() };
      const text = output.isTTY && detail ? `${step}: ${detail}` : step;
      const line = `  ${bytes ? `${describeBytes(bytes)}  ` : ''}${printable(text).replace(/\s+/g, ' ')}`;
      output.write(output.isTTY ? `\r${line.slice(0, (output.columns || 80) - 1)}\x1b[K` : `${line}\n`);
    },
  };
}

export function formatSize(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
}

/** Ctrl-C. */
export class SetupInterrupted extends Failure {
  constructor() {
    super('failed', 'Stopped. Run the same command again to go on from here.');
  }
}

function describeBytes({ done, total }: { done: number; total: number }): string {
  const share = Math.min(done / total, 1) || 0;
  const bar = '#'.repeat(Math.floor(share * BAR_CELLS)).padEnd(BAR_CELLS, '.');
  return `[${bar}] ${String(Math.floor(share * 100)).padStart(3)}% of ${formatSize(total)}`;
}

async function askAtTerminal(question: string, isUsual: boolean, output: NodeJS.WriteStream): Promise<boolean> {
  // An Enter that was pressed during the last long step must not accept this offer.
  process.stdin.setRawMode(true).resume();
  await pause(TYPED_AHEAD_MS);
  const lines = createInterface({ input: process.stdin, output: output });
  // Ctrl-C and Ctrl-D both close the interface, and leave the question pending.
  const closed = new Promise<undefined>((resolve) => lines.once('close', resolve));
  let answer: string | undefined;
  // A slip of the finger is no answer.
  do {
    const asking = lines.question(`${question} ${isUsual ? '[Y/n]' : '[y/N]'} `).catch(() => undefined);
    answer = (await Promise.race([asking, closed]))?.trim();
  } while (answer && !/^(?:y|yes|n|no)$/i.test(answer));
  lines.close();
  if (answer !== undefined) return answer ? /^y/i.test(answer) : isUsual;
  output.write('\n');
  throw new SetupInterrupted();
}

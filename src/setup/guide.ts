import { createInterface } from 'node:readline/promises';
import { setTimeout as pause } from 'node:timers/promises';
import { Failure } from '../core/failure.js';
import { printable } from '../privacy/control-characters.js';

/** How set-up speaks with the user. */
export interface Guide {
  /** Resolves to whether the user accepts the offer. */
  offer(question: string): Promise<boolean>;
  say(message: string): void;
  /** Replaces the last report. `bytes` is absent for a step of unknown length. A log is spared the `detail`. */
  progress(step: string, bytes?: { done: number; total: number }, detail?: string): void;
}

const REDRAW_MS = 100;
const BAR_CELLS = 20;
const TYPED_AHEAD_MS = 100;

/** Writes to stderr only, so that stdout holds nothing but the answer of the command that follows. */
export function terminalGuide({ acceptsAll }: { acceptsAll: boolean }): Guide {
  const { stdin, stderr } = process;
  let shown = { key: '', at: 0 };
  const say = (message: string): void => {
    stderr.write(`${stderr.isTTY && shown.key ? '\r\x1b[K' : ''}${printable(message)}\n`);
    shown = { key: '', at: 0 };
  };
  return {
    say,
    async offer(question) {
      if (acceptsAll) {
        say(`${question} Yes (--yes).`);
        return true;
      }
      if (stdin.isTTY && stderr.isTTY) return askAtTerminal(printable(question));
      say(`${question} No: there is no terminal to ask at. \`npm start -- --yes\` accepts every offer.`);
      return false;
    },
    progress(step, bytes, detail) {
      // A log gets a line for each tenth; a terminal gets one line, drawn again.
      const key = stderr.isTTY || !bytes ? step : `${step} ${Math.floor((bytes.done / bytes.total) * 10)}`;
      if (key === shown.key && (!stderr.isTTY || Date.now() - shown.at < REDRAW_MS)) return;
      shown = { key, at: Date.now() };
      const text = stderr.isTTY && detail ? `${step}: ${detail}` : step;
      const line = `  ${bytes ? `${describeBytes(bytes)}  ` : ''}${printable(text).replace(/\s+/g, ' ')}`;
      stderr.write(stderr.isTTY ? `\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K` : `${line}\n`);
    },
  };
}

export function formatSize(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
}

/** Ctrl-C at a question. */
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

async function askAtTerminal(question: string): Promise<boolean> {
  // An Enter that was pressed during the last long step must not accept this offer.
  process.stdin.setRawMode(true).resume();
  await pause(TYPED_AHEAD_MS);
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D both close the interface, and leave the question pending.
  const closed = new Promise<undefined>((resolve) => lines.once('close', resolve));
  const answer = await Promise.race([lines.question(`${question} [Y/n] `).catch(() => undefined), closed]);
  lines.close();
  if (answer !== undefined) return /^(y|yes|)$/i.test(answer.trim());
  process.stderr.write('\n');
  throw new SetupInterrupted();
}

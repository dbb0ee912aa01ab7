import { openSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { EXIT } from '../exit-status.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const [CTRL_C, ESCAPE] = ['\x03', '\x1b'];

/**
 * Runs work that the user can stop, and resolves to the exit status. For a key of the shell (`holdsKeyboard`), all
 * else that is typed meanwhile is dropped: an impatient Enter would run the command before anyone had seen it.
 */
export async function untilStopped(
  holdsKeyboard: boolean,
  work: (signal: AbortSignal) => Promise<number>,
): Promise<number> {
  const stop = new AbortController();
  for (const name of STOP_SIGNALS) process.once(name, () => stop.abort());
  const keyboard = holdsKeyboard ? openKeyboard() : undefined;
  keyboard?.on('error', () => stop.abort());
  keyboard?.on('data', (keys: string) => {
    if (keys.includes(CTRL_C) || keys === ESCAPE) stop.abort();
  });
  try {
    const status = await work(stop.signal);
    // One more turn of the loop reads what was typed during the last step.
    await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
    return stop.signal.aborted ? EXIT.interrupted : status;
  } catch (error) {
    if (stop.signal.aborted) return EXIT.interrupted;
    throw error;
  } finally {
    keyboard?.setRawMode(false).destroy();
  }
}

function openKeyboard(): ReadStream | undefined {
  try {
    return new ReadStream(openSync('/dev/tty', 'r')).setRawMode(true).setEncoding('utf8');
  } catch {
    return undefined;
  }
}

import { fstatSync } from 'node:fs';
import { OutputCapture } from '../terminal/output/capture.js';

const COLUMNS = 200;
/** How long a parent program's socket may stay silent before it is taken for one that was only left open. */
const SILENT_SOCKET_MS = 200;

/** How long after its first bytes an input may go on before the user is told what the wait is for. */
const LONG_INPUT_MS = 3000;

/** What was piped in, cut to its head, tail and error lines as it arrives. Undefined when nothing was. */
export async function readPipedInput(isNeeded: boolean): Promise<string | undefined> {
  const input = fstatSync(0);
  // A shell's pipe is a FIFO, and is waited for. Programs that start others often hand them a socket and never close it.
  if (input.isSocket() && !isNeeded && !(await speaksWithin(SILENT_SOCKET_MS))) return undefined;
  if (input.isCharacterDevice()) return undefined;
  const capture = new OutputCapture(COLUMNS);
  let timer: NodeJS.Timeout | undefined;
  for await (const bytes of process.stdin) {
    timer ??= setTimeout(hint, LONG_INPUT_MS, 'Still reading the piped input. The model is asked when it ends.');
    capture.write(bytes);
  }
  clearTimeout(timer);
  const text = await capture.text();
  if (text.trim()) return text;
  if (input.isFIFO()) hint('Nothing came through the pipe. To send errors too, put 2>&1 before the |.');
  return undefined;
}

/** For a person only: a script's log is spared. */
function hint(message: string): void {
  if (process.stderr.isTTY) process.stderr.write(` ${message}\n`);
}

function speaksWithin(milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => setImmediate(resolve, false), milliseconds);
    process.stdin.once('readable', () => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

import { fstatSync } from 'node:fs';
import { OutputCapture } from '../terminal/output/capture.js';

const COLUMNS = 200;
/** How long a parent program's socket may stay silent before it is taken for one that was only left open. */
const SILENT_SOCKET_MS = 200;

/** What was piped in, cut to its head, tail and error lines as it arrives. Undefined when nothing was. */
export async function readPipedInput(isNeeded: boolean): Promise<string | undefined> {
  const input = fstatSync(0);
  // A shell's pipe is a FIFO, and is waited for. Programs that start others often hand them a socket and never close it.
  if (input.isSocket() && !isNeeded && !(await speaksWithin(SILENT_SOCKET_MS))) return undefined;
  if (input.isCharacterDevice()) return undefined;
  const capture = new OutputCapture(COLUMNS);
  for await (const bytes of process.stdin) capture.write(bytes);
  const text = await capture.text();
  return text.trim() ? text : undefined;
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

import { fstatSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { formatOf, HEAD_BYTES, WHOLE_TABLE } from '../documents/format.js';
import { MAX_UNPACKED_BYTES } from '../documents/limits.js';
import { refuseLargeDocument } from '../documents/unreadable.js';
import { MAX_PICTURE_BYTES, pictureFormat } from '../pictures/format.js';
import { describeGuess, TextReader } from '../system/text.js';
import { holdsBinary } from '../terminal/output/binary.js';
import { OutputCapture } from '../terminal/output/capture.js';
import { renderText } from '../terminal/output/render.js';

export interface PipedInput {
  text: string;
  /** In place of any text. */
  picture?: Uint8Array;
  /** For the user: where the text is not simply what came. */
  notices: string[];
}

const PIPED = 'The piped input';
const COLUMNS = 200;
const MAX_WHOLE_MB = 8;
/** Whole lines, so many that colour codes or a progress bar in one part leave the others on the fast path. */
const PART = /[\s\S]{1,65536}[^\n]*\n?/g;
/** How long a parent program's socket may stay silent before it is taken for one that was only left open. */
const SILENT_SOCKET_MS = 200;

/** How long after its first bytes an input may go on before the user is told what the wait is for. */
const LONG_INPUT_MS = 3000;

/** What was piped in, as a person would have seen it. Undefined when nothing was. */
export async function readPipedInput(isNeeded: boolean): Promise<PipedInput | undefined> {
  const input = fstatSync(0);
  // A shell's pipe is a FIFO, and is waited for. Programs that start others often hand them a socket and never close it.
  if (input.isSocket() && !isNeeded && !(await speaksWithin(SILENT_SOCKET_MS))) return undefined;
  if (input.isCharacterDevice()) return undefined;
  const notices: string[] = [];
  const reader = new TextReader({ onGuess: (encoding) => notices.push(describeGuess(PIPED, encoding)) });
  let [size, held, hasBinary] = [0, '', false];
  /** Past the limit, it keeps the head, the tail and the error lines. */
  let capture: OutputCapture | undefined;
  const picture: Buffer[] = [];
  /** All the text, for a table's rows to be counted as they come. */
  const pieces = new PassThrough({ objectMode: true });
  let summary: Promise<string> | undefined;
  for await (const bytes of unpacked(arriving())) {
    size += bytes.length;
    if (picture.length > 0 || (size === bytes.length && pictureFormat(bytes))) {
      picture.push(bytes);
      // One byte past the limit is enough for its refusal.
      if (size > MAX_PICTURE_BYTES) break;
      continue;
    }
    held += reader.write(bytes);
    if (size <= MAX_WHOLE_MB * 2 ** 20) continue;
    capture ??= new OutputCapture(COLUMNS);
    summary ??= tableSummary(held, pieces).finally(() => pieces.destroy());
    pieces.write(held);
    hasBinary ||= holdsBinary(held);
    capture.write(Buffer.from(held));
    held = '';
  }
  if (picture.length > 0) return { text: '', picture: Buffer.concat(picture), notices };
  held += reader.end();
  capture?.write(Buffer.from(held));
  pieces.end(held);
  const text = (await (summary ?? tableSummary(held, pieces))) + (await (capture ? capture.text() : render(held)));
  if (capture) {
    notices.push(
      `The piped input is over ${MAX_WHOLE_MB} MB, so only its start, its end and its error lines are kept. ` +
        'For the rest, save it to a file and name that in the question.',
    );
  }
  if (hasBinary || holdsBinary(held))
    notices.push('Binary data in the piped input is left out. Unpack or convert it first.');
  if (text.trim()) return { text, notices };
  if (input.isFIFO()) hint('Nothing came through the pipe. To send errors too, put 2>&1 before the |.');
  return undefined;
}

async function* arriving(): AsyncGenerator<Buffer> {
  let timer: NodeJS.Timeout | undefined;
  try {
    for await (const bytes of process.stdin as AsyncIterable<Buffer>) {
      timer ??= setTimeout(hint, LONG_INPUT_MS, 'Still reading the piped input. The model is asked when it ends.');
      yield bytes;
    }
  } finally {
    clearTimeout(timer);
  }
}

/** The bytes as they come, or else the text of the document that they are. */
async function* unpacked(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const held: Buffer[] = [];
  let size = 0;
  let isDocument = false;
  for await (const bytes of input) {
    const isTold = size >= HEAD_BYTES;
    size += bytes.length;
    held.push(bytes);
    if (!isTold) isDocument = formatOf(Buffer.concat(held)) !== undefined;
    if (isDocument) refuseLargeDocument(PIPED, size);
    else if (size >= HEAD_BYTES) yield* held.splice(0);
  }
  if (!isDocument) return yield* held;
  const { openDocument } = await import('../documents/thread.js');
  // Ctrl-C ends the whole process here.
  const document = await openDocument(Buffer.concat(held), PIPED, {}, new AbortController().signal);
  const { present } = await import('../documents/present.js');
  const text = Buffer.from(present(document, {}));
  for (let at = 0; at < text.length; at += 2 ** 16) yield text.subarray(at, at + 2 ** 16);
}

/** A model gets only the ends of a long table, and would guess at its size. A packed one has its summary already. */
async function tableSummary(start: string, pieces: AsyncIterable<string>): Promise<string> {
  if (start.length <= WHOLE_TABLE || start.startsWith('[')) return '';
  const lines = start
    .slice(0, 65_536)
    .split(/[\r\n]+/)
    .slice(8, 11);
  if (lines.length === 0 || ![...',;\t|'].some((separator) => lines.every((line) => line.includes(separator))))
    return '';
  const { scanTable, tableDialect } = await import('../documents/table/scan.js');
  const dialect = tableDialect(start, '');
  const table = dialect && (await scanTable(pieces, dialect, MAX_UNPACKED_BYTES)).table;
  return table ? `[${(await import('../documents/table/describe.js')).summaryOf(table)}]\n` : '';
}

async function render(raw: string): Promise<string> {
  // With no other line ends, a CR is one, and does not draw the line again.
  const lines = raw.includes('\n') ? raw : raw.replaceAll('\r', '\n');
  let text = '';
  for (const [part] of lines.matchAll(PART)) text += await renderText(part, COLUMNS);
  return text;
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

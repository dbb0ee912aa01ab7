import { open, stat } from 'node:fs/promises';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import type { LineRange } from '../registry/contract.js';

const SNIFF_BYTES = 8000;

/** Streams the file, so that its size does not matter. */
export async function readFileLines(
  path: string,
  range: LineRange,
  maxBytes: number,
  signal: AbortSignal,
): Promise<string> {
  try {
    const found = await stat(path);
    if (found.isDirectory()) throw new Failure('failed', `${path} is a folder. List it with ls.`);
    // A FIFO or a device could block for good.
    if (!found.isFile()) throw new Failure('failed', `${path} is not an ordinary file, so it is not read.`);
    return await selectLines(decodedPieces(path, found.size, signal), range, maxBytes);
  } catch (error) {
    if (error instanceof Failure || signal.aborted) throw error;
    const cause = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new Failure('failed', `Cannot read ${path}: ${cause}.`);
  }
}

async function* decodedPieces(path: string, size: number, signal: AbortSignal): AsyncGenerator<string> {
  const file = await open(path);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const bytes of file.createReadStream() as AsyncIterable<Buffer>) {
    signal.throwIfAborted();
    decoder ??= new TextDecoder(
      encodingOf(bytes.subarray(0, SNIFF_BYTES), `${path} is a binary file of ${size} bytes.`),
    );
    yield decoder.decode(bytes, { stream: true });
  }
}

function encodingOf(head: Buffer, whenBinary: string): string {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be';
  if (head.includes(0)) throw new Failure('failed', whenBinary);
  return new TextDecoder().decode(head, { stream: true }).includes('\ufffd') ? 'latin1' : 'utf-8';
}

/** The lines in the range that fit, and where to go on when some did not. */
export async function selectLines(
  pieces: AsyncIterable<string> | Iterable<string>,
  { startLine = 1, endLine }: LineRange,
  maxBytes: number,
): Promise<string> {
  const first = Math.max(1, startLine);
  // Models write 0 and -1 for "to the end".
  const last = endLine === undefined || endLine < 1 ? Number.POSITIVE_INFINITY : endLine;
  if (last < first) throw new Failure('failed', `end_line ${last} comes before start_line ${first}.`);

  const kept: string[] = [];
  let room = maxBytes;
  let number = 0;
  for await (const line of splitLines(pieces, maxBytes)) {
    if (++number < first) continue;
    if (number > last) break;
    room -= Buffer.byteLength(line) + 1;
    if (room < 0 && kept.length > 0) {
      return `${kept.join('\n')}\n[Lines ${first} to ${number - 1}. For more, read again with start_line ${number}.]`;
    }
    kept.push(room < 0 ? `${line.slice(0, maxBytes)} [the rest of this long line is cut]` : line);
  }
  if (number === 0) return '[The file is empty.]';
  if (number < first) throw new Failure('failed', `start_line is ${first}, but there are only ${number} lines.`);
  return kept.join('\n');
}

async function* splitLines(
  pieces: AsyncIterable<string> | Iterable<string>,
  maxLength: number,
): AsyncGenerator<string> {
  let unfinished = '';
  for await (const piece of pieces) {
    const lines = (unfinished + piece).split(/\r?\n/);
    unfinished = (lines.pop() ?? '').slice(0, maxLength + 1);
    yield* lines;
  }
  if (unfinished) yield unfinished;
}

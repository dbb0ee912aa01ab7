import { appendFileSync, closeSync, fstatSync, ftruncateSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../config/paths.js';

const NEWLINE = 0x0a;
const CHUNK_BYTES = 64 * 1024;

/** Appends one line, with every string in it passed through `redact`. The caller must be the only writer. */
export function appendLine(path: string, value: object, redact: (text: string) => string): void {
  const line = JSON.stringify(value, (_, field: unknown) => (typeof field === 'string' ? redact(field) : field));
  mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  const file = openSync(path, 'a+', PRIVATE_FILE);
  const { size } = fstatSync(file);
  try {
    appendFileSync(file, `${endsTorn(file, size) ? '\n' : ''}${line}\n`);
  } catch (error) {
    // Else a line that lacks only its end would count twice after a second try.
    if (fstatSync(file).size > size) ftruncateSync(file, size);
    throw error;
  } finally {
    closeSync(file);
  }
}

/** The lines of a file. It reads no further than its caller does. */
export function* linesOf(path: string): Generator<string> {
  const file = openSync(path, 'r');
  try {
    const [chunk, decoder] = [Buffer.allocUnsafe(CHUNK_BYTES), new StringDecoder('utf8')];
    let begun = '';
    for (let count = readSync(file, chunk); count > 0; count = readSync(file, chunk)) {
      const lines = decoder.write(chunk.subarray(0, count)).split('\n');
      lines[0] = begun + lines[0];
      begun = lines.pop() ?? '';
      yield* lines;
    }
    if (begun) yield begun;
  } finally {
    closeSync(file);
  }
}

function endsTorn(file: number, size: number): boolean {
  const last = Buffer.alloc(1);
  return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}

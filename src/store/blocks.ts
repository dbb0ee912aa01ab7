import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

const BLOCK_BYTES = 256 * 1024;
/** No record is this long, so such a stretch is damage. */
const MAX_CARRIED_BYTES = 16 * BLOCK_BYTES;

/**
 * A file in blocks of whole records, the last block first. It reads no further back than its caller does.
 * `recordStarts` match the line end before a record, and the first that is found counts.
 */
export function* blocksFromEnd(path: string, recordStarts: readonly RegExp[]): Generator<Buffer> {
  const file = openSync(path, 'r');
  try {
    let carried = Buffer.alloc(0);
    for (let end = fstatSync(file).size; end > 0; end -= BLOCK_BYTES) {
      const start = Math.max(0, end - BLOCK_BYTES);
      const read = Buffer.alloc(end - start);
      readSync(file, read, 0, read.length, start);
      const bytes = Buffer.concat([read, carried]);
      const first = start === 0 ? 0 : firstRecordIn(bytes.toString('latin1'), recordStarts);
      if (first !== undefined) yield bytes.subarray(first);
      carried = bytes.subarray(0, Math.min(first ?? bytes.length, MAX_CARRIED_BYTES));
    }
  } finally {
    closeSync(file);
  }
}

function firstRecordIn(text: string, recordStarts: readonly RegExp[]): number | undefined {
  for (const pattern of recordStarts) {
    const at = text.search(pattern);
    if (at >= 0) return at + 1;
  }
  return undefined;
}

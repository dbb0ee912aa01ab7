// A file's name is bytes. One that is not UTF-8 is held here with a lone surrogate for each byte above 127, which no
// real text has, so it can be joined, compared and stored as JSON, and still leads back to its file.
import { accessSync, lstatSync, readdirSync, type Stats } from 'node:fs';

const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const ESCAPE = 0xdc00;

/** What to hand to `fs`. */
export function onDisk(path: string): string | Buffer {
  if (!ESCAPED_BYTE.test(path)) return path;
  const pieces = path.split(ESCAPED_BYTE);
  return Buffer.concat(
    pieces.map((piece, at) => Buffer.from(at % 2 ? [piece.charCodeAt(0) - ESCAPE] : Buffer.from(piece))),
  );
}

export function nameOf(bytes: Buffer): string {
  const text = bytes.toString();
  if (bytes.equals(Buffer.from(text))) return text;
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : ESCAPE + byte)));
}

/** Undefined when it is no folder, or cannot be read. */
export function namesInFolder(folder: string): string[] | undefined {
  try {
    const names = readdirSync(onDisk(folder));
    return names.some((name) => name.includes('\ufffd')) ? readdirSync(onDisk(folder), 'buffer').map(nameOf) : names;
  } catch {
    return undefined;
  }
}

/** Of a link itself. Undefined for what is absent or out of reach. */
export function statsAt(path: string): Stats | undefined {
  try {
    return lstatSync(onDisk(path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** `mode` is as for `access`. */
export function isAllowed(path: string, mode: number): boolean {
  try {
    accessSync(onDisk(path), mode);
    return true;
  } catch {
    return false;
  }
}

// A file's name is bytes. One that is not UTF-8 is held here with a lone surrogate for each byte above 127, which no
// real text has, so it can be joined, compared and stored as JSON, and still leads back to its file.
import { accessSync, lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';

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
export function readFolder(folder: string): string[] | undefined {
  const names = attempt(() => readdirSync(onDisk(folder)));
  if (!names?.some((name) => name.includes('\ufffd'))) return names;
  return attempt(() => readdirSync(onDisk(folder), 'buffer').map(nameOf));
}

export function namesInFolder(folder: string): string[] {
  return readFolder(folder) ?? [];
}

/** Of a link itself. Undefined for what is absent or out of reach. */
export function statsAt(path: string): Stats | undefined {
  return attempt(() => lstatSync(onDisk(path), { throwIfNoEntry: false }));
}

/** As `statsAt`, of what a link leads to. */
export function targetStats(path: string): Stats | undefined {
  return attempt(() => statSync(onDisk(path), { throwIfNoEntry: false }));
}

export function realPath(path: string): string | undefined {
  return attempt(() => realpathSync.native(path));
}

/** Empty for what is too large, out of reach or no ordinary file: a pipe or a device might never end. */
export function textAt(path: string, maxBytes = Number.POSITIVE_INFINITY): string {
  const stats = targetStats(path);
  return (stats?.isFile() && stats.size <= maxBytes && attempt(() => readFileSync(onDisk(path), 'utf8'))) || '';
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

function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

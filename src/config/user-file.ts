import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { codeOf, Failure, messageOf } from '../core/failure.js';

/** The text of a file that the user edits, however their editor saved it. Undefined when there is no such file. */
export function readUserFile(path: string): string | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw new Failure('failed', `Cannot read ${path} (${messageOf(error)}). Check its permissions.`);
  }
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, '\n');
}

function encodingOf(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

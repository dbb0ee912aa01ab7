import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { codeOf, Failure, messageOf } from '../core/failure.js';

/** The text of a file that the user edits, however their editor saved it. Undefined when there is no such file. */
export function readUserFile(path: string, maxMegabytes = 100): string | undefined {
  let bytes: Buffer;
  try {
    const stats = statSync(path);
    // A pipe or a device, which a project can link to, might never end.
    if (!stats.isFile())
      throw new Failure('failed', `${path} is not an ordinary file. Replace it with one, or remove it.`);
    if (stats.size > maxMegabytes * 1e6)
      throw new Failure('failed', `${path} is over ${maxMegabytes} MB. Shorten it, or remove it.`);
    bytes = readFileSync(path);
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw new Failure('failed', `Cannot read ${path} (${messageOf(error)}). Check its permissions.`);
  }
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, '\n');
}

const QUOTED = /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?/.source;
const ODD_SPACE = new RegExp(`${QUOTED}|([\\p{Zs}\\u200b\\ufeff])`, 'gu');
const FENCE = /^(\s*)```.*(\n[\s\S]*\n)```\s*$/;

/** TOML or JSON without what copying it from a page brings along: a code fence, and odd spaces outside quotes. */
export function withoutPasteMarks(text: string): string {
  return text.replace(ODD_SPACE, (found, space?: string) => (space ? ' ' : found)).replace(FENCE, '$1$2');
}

function encodingOf(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

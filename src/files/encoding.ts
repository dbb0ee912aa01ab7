import { isUtf8 } from 'node:buffer';
import { Failure } from '../core/failure.js';

export interface Encoding {
  name: 'UTF-8' | 'UTF-16LE' | 'UTF-16BE' | 'Latin-1' | 'Windows-1252';
  hasBom: boolean;
}

export const PLAIN_UTF8: Encoding = { name: 'UTF-8', hasBom: false };

const BOM = '\ufeff';
const SNIFF_BYTES = 8000;
/** Bytes 0x80 to 0x9f. The five that Windows leaves undefined stand for themselves. */
const WINDOWS_SIGNS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';
/** In text read as Latin-1: what has the shape of one UTF-8 character, or else one high byte. */
const HIGH_BYTES = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;
/** A stray byte in UTF-8 is held as this plus its value: a lone surrogate, which no real text has. */
const STRAY_BASE = 0xdc00;
const STRAY = /([\udc80-\udcff])/u;

/** Undefined for binary data. */
export function encodingOf(bytes: Buffer): Encoding | undefined {
  const head = bytes.subarray(0, SNIFF_BYTES);
  const start = head.toString('hex', 0, 4);
  if (start === 'fffe0000') return undefined;
  if (start.startsWith('fffe')) return { name: 'UTF-16LE', hasBom: true };
  if (start.startsWith('feff')) return { name: 'UTF-16BE', hasBom: true };
  if (head.includes(0)) return unmarkedUtf16(head);
  if (start.startsWith('efbbbf')) return { name: 'UTF-8', hasBom: true };
  return oddControlsIn(head) > Math.max(8, head.length / 16) ? undefined : narrowEncodingOf(bytes);
}

/** For bytes that are known to be text, and not UTF-16. */
export function narrowEncodingOf(bytes: Buffer): Encoding {
  if (isUtf8(bytes)) return PLAIN_UTF8;
  const text = bytes.toString('latin1');
  let lead = 0;
  for (const [found] of text.matchAll(HIGH_BYTES)) lead += found.length > 1 ? 1 : -1;
  if (lead >= 0) return PLAIN_UTF8;
  return { name: /[\x80-\x9f]/.test(text) ? 'Windows-1252' : 'Latin-1', hasBom: false };
}

function oddControlsIn(bytes: Buffer): number {
  let count = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte < 0x07 || (byte > 0x0d && byte < 0x1b)) count++;
  }
  return count;
}

/** With no BOM, UTF-16 is known only when it is mostly Western text. */
function unmarkedUtf16(head: Buffer): Encoding | undefined {
  if (head.length < 8 || head.length % 2 === 1) return undefined;
  const name = (['UTF-16LE', 'UTF-16BE'] as const).find((order) => {
    const text = decode(head, { name: order, hasBom: false });
    return !/[^\P{Cc}\t\r\n]/u.test(text) && text.replace(/[^\t\r\n -~]/g, '').length > text.length * 0.8;
  });
  return name && { name, hasBom: false };
}

/** The text, without its BOM. `encode` gives the same bytes back, unless UTF-16 ends in half a unit. */
export function decode(bytes: Buffer, { name, hasBom }: Encoding): string {
  return decodeAs(bytes, name).slice(hasBom ? 1 : 0);
}

function decodeAs(bytes: Buffer, name: Encoding['name']): string {
  switch (name) {
    case 'UTF-8':
      return isUtf8(bytes) ? bytes.toString() : bytes.toString('latin1').replace(HIGH_BYTES, decodeOrEscape);
    case 'UTF-16LE':
      return bytes.toString('utf16le');
    case 'UTF-16BE':
      return Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)))
        .swap16()
        .toString('utf16le');
    case 'Latin-1':
      return bytes.toString('latin1');
    case 'Windows-1252':
      return bytes
        .toString('latin1')
        .replace(/[\x80-\x9f]/g, (sign) => WINDOWS_SIGNS.charAt(sign.charCodeAt(0) - 0x80));
  }
}

function decodeOrEscape(found: string): string {
  const bytes = Buffer.from(found, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : String.fromCharCode(...[...bytes].map((byte) => STRAY_BASE + byte));
}

/** A model's server may reject the lone surrogates that stand for stray bytes. */
export function withoutStrayBytes(text: string): string {
  return text.replace(/\p{Cs}/gu, '\ufffd');
}

/** Throws a `Failure` for a character that the encoding lacks. */
export function encode(text: string, { name, hasBom }: Encoding): Buffer {
  const marked = hasBom ? BOM + text : text;
  if (name === 'UTF-16LE') return Buffer.from(marked, 'utf16le');
  if (name === 'UTF-16BE') return Buffer.from(marked, 'utf16le').swap16();
  if (name === 'UTF-8') {
    const bytesOf = (piece: string, index: number): Buffer =>
      index % 2 === 0 ? Buffer.from(piece) : Buffer.of(piece.charCodeAt(0) - STRAY_BASE);
    return Buffer.concat(marked.split(STRAY).map(bytesOf));
  }
  const narrowed = text.replace(/[\u{100}-\u{10ffff}]/gu, (character) => {
    const index = name === 'Windows-1252' ? WINDOWS_SIGNS.indexOf(character) : -1;
    if (index >= 0) return String.fromCharCode(0x80 + index);
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    throw new Failure(
      'failed',
      `The file is in ${name}, which has no "${withoutStrayBytes(character)}" (U+${code}). ` +
        'Leave that character out, or convert the file to UTF-8 first.',
    );
  });
  return Buffer.from(narrowed, 'latin1');
}

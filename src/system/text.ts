// The one place where bytes become text. `jschardet` names an encoding, and `iconv-lite` converts.
import { isAscii, isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import { StringDecoder } from 'node:string_decoder';
import { Failure } from '../core/failure.js';

export interface Encoding {
  name: string;
  hasBom: boolean;
}

export interface DecodeOptions {
  /** For a web page, which may be in any encoding: the one that its server names, if it does. */
  page?: { charset?: string };
  /** Called when the bytes are not Unicode. */
  onGuess?: (encoding: string) => void;
}

export const PLAIN_UTF8: Encoding = { name: 'UTF-8', hasBom: false };

const BOM = '\ufeff';
/** Offered more, the library takes "café" for Greek. A page is long enough, and can name its own in a <meta>. */
const SAVED_AS = 'utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1252'.split(' ');
/** Two of a stream's chunks, so that the first character to go by is never the one that a chunk's end has cut. */
const SAMPLE_BYTES = 128 * 1024;

// These take longer to load than panemate takes to start, and UTF-8 needs neither.
const iconv = (): typeof import('iconv-lite') => createRequire(import.meta.url)('iconv-lite');
const chardet = (): typeof import('jschardet').chardet => createRequire(import.meta.url)('jschardet').chardet;

/** Undefined for binary data. */
function nameEncoding(bytes: Buffer, { page, onGuess }: DecodeOptions): string | undefined {
  if (isUtf8(bytes) && !bytes.includes(0)) return 'UTF-8';
  const options = { includeEncodings: page ? null : SAVED_AS, preferSuperset: true };
  const found =
    page?.charset ??
    chardet()
      .detect(bytes, options)
      .encoding?.replace(/^utf-8.*/i, 'UTF-8');
  if (!found && bytes.includes(0)) return undefined;
  // The library also finds none for text that has colour codes, or starts as an image does, with "BM".
  const name = found && iconv().encodingExists(found) ? found : 'Windows-1252';
  // One stray NUL can make the library say UTF-16, in which every other byte of an alphabet's text is a low one.
  const isWide = /^utf-(?:16|32)/i.test(name) && bytes.filter((byte) => byte < 0x20).length > bytes.length / 3;
  if (isUtf8(bytes) && !isWide) return 'UTF-8';
  if (!/^utf/i.test(name)) onGuess?.(name);
  // Its names for Unicode with a mark leave out the order of the bytes, which an edit must keep.
  return /^UTF-(?:16|32)$/.test(name) ? `${name}${bytes[0] === 0xff ? 'LE' : 'BE'}` : name;
}

/** Decodes input of any length, piece by piece. The encoding is that of its first stretch that is not plain ASCII. */
export class TextReader {
  isBinary = false;
  private readonly options: DecodeOptions;
  private decoder: { write(bytes: Buffer): string; end(): string | undefined } | undefined;
  private held: Buffer = Buffer.alloc(0);

  constructor(options: DecodeOptions = {}) {
    this.options = options;
  }

  write(bytes: Buffer): string {
    if (this.decoder) return this.decoder.write(bytes);
    if (this.held.length === 0 && isAscii(bytes) && !bytes.includes(0)) return bytes.toString();
    this.held = Buffer.concat([this.held, bytes]);
    return this.held.length < SAMPLE_BYTES ? '' : this.start();
  }

  end(): string {
    return (this.decoder ? '' : this.start()) + (this.decoder?.end() ?? '');
  }

  private start(): string {
    const name = nameEncoding(this.held, this.options);
    this.isBinary = name === undefined;
    this.decoder = name && name !== 'UTF-8' ? iconv().getDecoder(name, { stripBOM: false }) : new StringDecoder();
    return this.decoder.write(this.held).replace(/^\ufeff/, '');
  }
}

/** The text, with its own line ends and without a BOM. Undefined for binary data. */
export function decode(bytes: Buffer, options: DecodeOptions = {}): { text: string; encoding: Encoding } | undefined {
  const name = nameEncoding(bytes, options);
  if (!name) return undefined;
  const text = name === 'UTF-8' ? bytes.toString() : iconv().decode(bytes, name, { stripBOM: false });
  const hasBom = text.startsWith(BOM);
  return { text: hasBom ? text.slice(1) : text, encoding: { name, hasBom } };
}

/** Throws a `Failure` for a character that the encoding lacks. */
export function encode(text: string, { name, hasBom }: Encoding): Buffer {
  const marked = hasBom ? BOM + text : text;
  if (name === 'UTF-8') return Buffer.from(marked);
  const { encode, decode } = iconv();
  const survives = (part: string): boolean => decode(encode(part, name), name, { stripBOM: false }) === part;
  if (survives(marked)) return encode(marked, name);
  const lacking = [...new Set(marked)].find((character) => !survives(character)) ?? '';
  const code = lacking.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  throw new Failure(
    'failed',
    `The file is in ${name}, which has no "${Buffer.from(lacking)}" (U+${code}). ` +
      'Leave that character out, or convert the file to UTF-8 first.',
  );
}

export function describeGuess(subject: string, encoding: string): string {
  return `${subject} is not valid UTF-8, and is read as ${encoding}, which is a guess. If letters are wrong, convert it with iconv.`;
}

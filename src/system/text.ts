// The one place where bytes become text. `jschardet` names an encoding, and `iconv-lite` converts.
import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import { Failure } from '../core/failure.js';

export interface Encoding {
  name: string;
  hasBom: boolean;
}

export interface DecodeOptions {
  /** What the sender says that it is, as in a `Content-Type`. A byte order mark overrules it. */
  declared?: string;
  /** Called once, when something other than Unicode had to be guessed at. */
  onGuess?: (encoding: string) => void;
}

export const PLAIN_UTF8: Encoding = { name: 'UTF-8', hasBom: false };

const BOM = '\ufeff';
const PIECE_BYTES = 64 * 1024;
const SAMPLE_BYTES = 16 * 1024;
const WESTERN = 'ascii utf-8 utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1252 iso-8859-1'.split(' ');
const OTHERS = `cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp866 koi8-r koi8-u iso-8859-2
  cp932 euc-jp gb18030 big5 cp949`.split(/\s+/);
/** With less to go on the library takes "café" for Greek, so it is then offered no other code page. */
const ENOUGH_TO_JUDGE = /^(?:[^\x80-\xff]*[\x80-\xff]){4}|charset|coding/;
/** Two bytes of these can be valid UTF-8 by chance. */
const DOUBLE_BYTE = /^(?:CP9|EUC|GB|Big5)/;
/** Lines that are not ASCII, or that declare an encoding. The rest would only drown them. */
const TELLING_LINE = /[\x80-\xff]|charset|coding/;

// These take longer to load than panemate takes to start, and UTF-8 needs neither.
const iconv = (): typeof import('iconv-lite') => createRequire(import.meta.url)('iconv-lite');
const chardet = (): typeof import('jschardet').chardet => createRequire(import.meta.url)('jschardet').chardet;

function detect(sample: Buffer): string | null {
  const includeEncodings = ENOUGH_TO_JUDGE.test(sample.toString('latin1')) ? [...WESTERN, ...OTHERS] : WESTERN;
  return chardet().detect(sample, { includeEncodings, preferSuperset: true, maxBytes: SAMPLE_BYTES }).encoding;
}

/** Decodes input of any length, piece by piece. Lines of UTF-8 among others stay as they are, as in a shared log. */
export class TextReader {
  encoding: Encoding = PLAIN_UTF8;
  /** Known once the start has been read. */
  isBinary = false;
  private readonly options: DecodeOptions;
  private hasStarted = false;
  private hasText = false;
  /** For an encoding that holds for the whole input. */
  private decoder: { write(bytes: Buffer): string; end(): string | undefined } | undefined;
  private held: Buffer = Buffer.alloc(0);
  private sample = '';

  constructor(options: DecodeOptions = {}) {
    this.options = options;
  }

  write(bytes: Buffer): string {
    this.held = Buffer.concat([this.held, bytes]);
    return this.held.length < PIECE_BYTES ? '' : this.take(false);
  }

  end(bytes: Buffer = Buffer.alloc(0)): string {
    this.held = Buffer.concat([this.held, bytes]);
    return this.take(true) + (this.decoder?.end() ?? '');
  }

  private take(isLast: boolean): string {
    if (!this.hasStarted) this.start(this.held.subarray(0, PIECE_BYTES));
    const piece = this.held.subarray(0, isLast ? undefined : wholeCharacters(this.held));
    this.held = this.held.subarray(piece.length);
    const text =
      this.decoder?.write(piece) ?? (this.isBinary || isUtf8(piece) ? piece.toString() : this.guessAt(piece));
    const hasBom = !this.hasText && text.startsWith(BOM);
    if (hasBom) this.encoding = { ...this.encoding, hasBom };
    this.hasText ||= text !== '';
    return hasBom ? text.slice(1) : text;
  }

  private start(head: Buffer): void {
    this.hasStarted = true;
    const { declared } = this.options;
    const isMarked = /^(?:efbbbf|fffe|feff)/.test(head.toString('hex', 0, 3));
    const mayBeWide = head.includes(0) || (isMarked && head[0] !== 0xef);
    const found = mayBeWide ? detect(head) : undefined;
    const wide = /^utf-(16|32)/i.exec(found ?? '')?.[1];
    // The library's name for one with a mark leaves out the order of its bytes.
    const order = /le$/i.test(found ?? '') || head.toString('hex', 0, 2) === 'fffe' ? 'LE' : 'BE';
    const name = wide ? `UTF-${wide}${order}` : isMarked ? 'UTF-8' : declared;
    this.isBinary = found === null;
    if (!name || this.isBinary || !iconv().encodingExists(name)) return;
    this.encoding = { name, hasBom: false };
    this.decoder = iconv().getDecoder(name, { stripBOM: false });
  }

  private guessAt(piece: Buffer): string {
    const lines = piece.toString('latin1').split(/(?<=\n)/);
    if (this.sample.length < SAMPLE_BYTES) {
      const isFirst = this.sample === '';
      // Colour codes, or a start such as "BM", would pass for binary data.
      const telling = lines.filter((line) => TELLING_LINE.test(line)).join('');
      this.sample += `\n${telling.replace(/[^\n -\xff]/g, ' ').replace(/[ -~]{160}(?=[ -~]{160})/g, '')}`;
      const name = detect(Buffer.from(this.sample, 'latin1')) ?? 'utf-8';
      this.encoding = name === 'utf-8' ? PLAIN_UTF8 : { name, hasBom: false };
      if (isFirst && name !== 'utf-8') this.options.onGuess?.(name);
    }
    const [{ name }, { decode }] = [this.encoding, iconv()];
    if (DOUBLE_BYTE.test(name)) return decode(piece, name);
    const bytesOfLines = lines.map((line) => Buffer.from(line, 'latin1'));
    return bytesOfLines.map((line) => (isUtf8(line) ? line.toString() : decode(line, name))).join('');
  }
}

/** Where a piece can end: after a line, or else after a character. */
function wholeCharacters(bytes: Buffer): number {
  const afterAscii = bytes.lastIndexOf(0x0a) + 1 || bytes.findLastIndex((byte) => byte < 0x80) + 1;
  return (
    afterAscii ||
    Math.max(
      0,
      bytes.findLastIndex((byte) => byte >= 0xc0),
    ) ||
    bytes.length
  );
}

/** The text, with its own line ends and without a BOM. Undefined for binary data. */
export function decode(bytes: Buffer, options?: DecodeOptions): { text: string; encoding: Encoding } | undefined {
  const reader = new TextReader(options);
  const text = reader.end(bytes);
  return reader.isBinary ? undefined : { text, encoding: reader.encoding };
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

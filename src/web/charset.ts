import { isUtf8 } from 'node:buffer';
import { TextDecoder } from 'node:util';

const BYTE_ORDER_MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };
const HEAD_BYTES = 4096;

/** By its byte order mark, its header or its own declaration, in that order. Undefined when it is not text. */
export function decodeText(body: Buffer, contentType = ''): string | undefined {
  const start = body.toString('hex', 0, 3);
  const marked = Object.entries(BYTE_ORDER_MARKS).find(([mark]) => start.startsWith(mark))?.[1];
  const inHeader = /charset\s*=\s*["']?([\w:-]+)/i.exec(contentType)?.[1];
  const head = /text\/plain|json/i.test(contentType) ? '' : body.toString('latin1', 0, HEAD_BYTES);
  const inPage = /<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?(?!utf-16)([\w:-]+)/i.exec(head)?.[1];
  const decoder = [marked, inHeader, inPage].map(decoderFor).find(Boolean) ?? new TextDecoder(guess(body));
  // Without `stream`, some releases of Node read windows-1252 as Latin-1.
  const text = decoder.decode(body, { stream: true });
  return text.slice(0, HEAD_BYTES).includes('\0') ? undefined : text;
}

function decoderFor(label: string | undefined): TextDecoder | undefined {
  try {
    return label ? new TextDecoder(label) : undefined;
  } catch {
    return undefined;
  }
}

function guess(body: Buffer): string {
  return isUtf8(body) ? 'utf-8' : 'windows-1252';
}

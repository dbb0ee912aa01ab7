import { MIMEType } from 'node:util';
import { decode } from '../system/text.js';

/** Undefined when it is not text. */
export function bodyText(body: Buffer, contentType = ''): string | undefined {
  return decode(body, { page: { charset: charsetOf(contentType) } })?.text;
}

/** As a browser reads the label. Many servers claim UTF-8 for whatever they send, so that claim is no help. */
function charsetOf(contentType: string): string | undefined {
  try {
    const { encoding } = new TextDecoder(new MIMEType(contentType).params.get('charset') ?? undefined);
    return encoding === 'utf-8' ? undefined : encoding;
  } catch {
    return undefined;
  }
}

import { expect, test } from 'vitest';
import { printable } from '../../../src/privacy/control-characters.js';
import { PrintableStream } from '../../../src/ui/text/printable-stream.js';

test('any split gives what the whole text would', () => {
  const text = 'a\r\nb😀\x1b]52;c;eA==\x07\u{e0041}\u202e\r';
  for (let at = 0; at <= text.length; at++) {
    const stream = new PrintableStream();
    expect(stream.feed(text.slice(0, at)) + stream.feed(text.slice(at)) + stream.finish()).toBe(printable(text));
  }
});

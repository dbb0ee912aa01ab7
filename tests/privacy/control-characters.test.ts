import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findHiddenCharacter, printable } from '../../src/privacy/control-characters.js';

test('what could drive a terminal is spelled out', () => {
  expect(printable('\u001b]52;c;aGk=\u0007 \u009b2J a\rb \u202e')).toBe('^[]52;c;aGk=^G <U+009B>2J a^Mb <U+202E>');
});

test('no text keeps a control but tab and newline', () => {
  const controls = fc.string({ unit: fc.integer({ min: 0, max: 0xa0 }).map((code) => String.fromCharCode(code)) });
  fc.assert(
    fc.property(controls, (text) => !/(?![\t\n])\p{Cc}/u.test(printable(text))),
    { seed: 1 },
  );
});

test.each(['tab\tand\nnewline', 'grüße 日本語', 'echo 👩\u200d💻 ❤\ufe0f 👍🏽'])('%j is ordinary text', (text) => {
  expect([printable(text), findHiddenCharacter(text)]).toEqual([text, undefined]);
});

test.each([
  ['r\u200dm', 'U+200D'],
  ['a\u00adb', 'U+00AD'],
  ['a\u3164b', 'U+3164'],
  ['a\u{e0041}', 'U+E0041'],
  ['a\u007f', 'U+007F'],
])('%j hides %s', (command, found) => {
  expect(findHiddenCharacter(command)).toBe(found);
});

import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decode, encode, TextReader } from '../../src/system/text.js';

const CODE = 'def main():\n    return serve(port=8080)\n'.repeat(50);
const RUSSIAN = '# Настройки сервера: не менять без нужды\n';
const JAPANESE = '# 設定ファイルが見つかりません\n';
const WIDE = 'port = 80 ✓ 日本 🙂\r\n';

test.each([
  ['cp1252', `${CODE.repeat(200)}# Größe\n`],
  ['cp1252', 'name,city\nJosé,São Paulo\n20°C ÉCOLE £5\n'],
  ['cp1252', 'it’s “fine”: 5 €\n'],
  ['latin1', 'café'],
  ['latin1', 'café au lait\n'],
  ['latin1', 'BMW;Köln\n'],
  ['latin1', '\x1b[31mFehler\x1b[0m: Größe\n'],
  ['utf-8', 'MZ=1 +ZeVnLA- é\n'],
  ['utf-8', `\ufeff${WIDE}`],
  ['utf-8', ''],
  ['utf-8', 'port = 8080\nuser = café\n\0'],
  ['utf-8', 'port = 8080\0\nuser = café, and a few more words\n'],
  ['utf-16le', 'Привет, мир\n'],
  ...['utf-16le', 'utf-16be', 'utf-32le', 'utf-32be'].flatMap((name) => [
    [name, WIDE],
    [name, `\ufeff${WIDE}`],
    [name, '\ufeff日'],
  ]),
])('%s is read, and written back as it was: %#', (name, text) => {
  const bytes = iconv.encode(text, name);
  const found = decode(bytes);
  expect(found?.text).toBe(text.replace('\ufeff', ''));
  expect(found && encode(found.text, found.encoding)).toEqual(bytes);
});

test('a guess is told once, and Unicode is no guess', () => {
  const guesses: string[] = [];
  const inputs = [
    iconv.encode('café', 'cp1252'),
    Buffer.from('a-long-enough-name-of-a-file\0'.repeat(9)),
    Buffer.from(RUSSIAN),
    Buffer.from(`\ufeff${RUSSIAN}`, 'utf16le'),
  ];
  for (const bytes of inputs) decode(bytes, { onGuess: (name) => guesses.push(name) });
  expect(guesses).toEqual(['Windows-1252']);
});

test('a cut in the last character costs only that one', () => {
  expect(decode(Buffer.from('Grüße aus 日本').subarray(0, -1))?.text).toBe('Grüße aus 日\ufffd');
});

test('a page is read as its server or its own <meta> says, unless it is UTF-8', () => {
  const read = (bytes: Buffer, charset?: string) => decode(bytes, { page: { charset } })?.text;
  expect(read(Buffer.of(0xf9), 'windows-1253')).toBe('ω');
  expect(read(Buffer.from('\ufeffω'), 'windows-1252')).toBe('ω');
  const page = `<meta charset="shift_jis">${JAPANESE}`;
  expect(read(iconv.encode(page, 'shift_jis'))).toBe(page);
});

test('binary data is no text, and a character that an encoding lacks is named', () => {
  expect(decode(Buffer.from('7f454c46020101000000000000000000', 'hex'))).toBeUndefined();
  expect(() => encode('да ✓', { name: 'Windows-1251', hasBom: false })).toThrow(
    'Windows-1251, which has no "✓" (U+2713)',
  );
});

test.each([
  ['utf-8', `\ufeff${'日本語🙂'.repeat(20_000)}`],
  ['utf-8', 'é'.repeat(100_000)],
  ['utf-16le', `\ufeff${WIDE.repeat(5000)}`],
  ['utf-8', `${CODE.repeat(200)}é${CODE.repeat(200)}`],
  ['cp1252', `${CODE.repeat(200)}Größe\n${CODE.repeat(200)}`],
])('long %s gives one text however it arrives: %#', (name, text) => {
  const bytes = iconv.encode(text, name);
  const inPieces = (size: number): void => {
    const reader = new TextReader();
    let read = '';
    for (let at = 0; at < bytes.length; at += size) read += reader.write(bytes.subarray(at, at + size));
    expect(read + reader.end() === text.replace('\ufeff', '')).toBe(true);
  };
  fc.assert(fc.property(fc.integer({ min: 500, max: 90_000 }), inPieces), { seed: 3, numRuns: 8 });
});

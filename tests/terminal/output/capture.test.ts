import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { OutputCapture } from '../../../src/terminal/output/capture.js';
import { clipOutput } from '../../../src/terminal/output/clip.js';

function seen(output, { columns = 80, piece = 4099 } = {}) {
  const capture = new OutputCapture(columns);
  const bytes = Buffer.from(output);
  for (let start = 0; start < bytes.length; start += piece) capture.write(bytes.subarray(start, start + piece));
  return capture.text();
}

const numbered = (count, line = (n) => `line ${n}`) => Array.from({ length: count }, (_, n) => line(n));
const linesStoodFor = (text) =>
  text
    .trimEnd()
    .split('\n')
    .reduce((sum, line) => sum + Number(/^\[\.\.\. (\d+) lines? cut/.exec(line)?.[1] ?? 1), 0);

const CASES = [
  ['pipe lines', 'a\nb\n', 'a\nb\n'],
  ['terminal lines', 'a\r\nb\r\r\n', 'a\nb\n'],
  ['colours', '\x1b[1;31m\x1b[Kred\x1b[m\x1b[K \x1b(Bplain\r\n', 'red plain\n'],
  ['titles and links', '\x1b]0;title\x07\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\\n', 'link\n'],
  ['a progress bar', '10%\r50%\r100%\r\ndone\r\n', '100%\ndone\n'],
  ['an erased line', 'downloading\r\x1b[Kok\n', 'ok\n'],
  ['progress on two lines', 'a 1\r\nb 1\r\n\x1b[2Aa 2\r\nb 2\r\n', 'a 2\nb 2\n'],
  ['backspaces', 'N\bNA\bA |\b/\b-\n', 'NA -\n'],
  ['the alternate screen', 'before\r\n\x1b[?1049h\x1b[Hvim\x1b[?1049lafter\r\n', 'before\nafter\n'],
  ['tabs', 'all:\n\tcc\tx\n', 'all:\n\tcc\tx\n'],
  ['tabs beside a progress bar', '1\r2\n\tcc\tx\n', '2\n\tcc\tx\n'],
  [
    'wrapped lines',
    `1\r2\n${'ab '.repeat(90)}c\nx${'日本'.repeat(50)}\n`,
    `2\n${'ab '.repeat(90)}c\nx${'日本'.repeat(50)}\n`,
  ],
  ['an emoji', '1\r🎉 ok\n', '🎉 ok\n'],
  ['a sequence not yet finished', 'a\x1b[3', 'a'],
  ['a huge count', 'a\x1b[999999999Sb\x1b[999999999L\rc', 'c'],
  ['names ended by NUL', './one\0./two\0', './one^@./two^@'],
  ['Latin-1', Buffer.from('caf\xe9 cr\xe8me\n', 'latin1'), 'caf\ufffd cr\ufffdme\n'],
  ['binary amid text', 'start\n\x7fELF\x02\x01\0\0\nab\n\0\0\x03\nend\n', 'start\n[binary data, not shown]\nend\n'],
];

describe('as a person saw it', () => {
  test.each(CASES)('%s', async (_, output, expected) => {
    expect(await seen(output)).toBe(expected);
    expect(await seen(output, { piece: 1 })).toBe(expected);
  });

  test('any bytes give text with no control characters', async () => {
    const parts = fc.constantFrom(
      '\x1b',
      '[',
      ']',
      '?',
      '1',
      ';',
      'A',
      'K',
      'm',
      '\r',
      '\n',
      '\b',
      '\x07',
      '\x9b',
      'é',
    );
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: parts, maxLength: 30 }), async (output) => {
        expect(await seen(output)).not.toMatch(/(?![\t\n])\p{Cc}/u);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test('the emulator loses no line that scrolled away', async () => {
    const lines = numbered(5000, (n) => `${n} ${'x'.repeat(n % 30)}.`).join('\n');
    expect(await seen(`0\r1\n${lines}\n`, { columns: 20 })).toBe(`1\n${lines}\n`);
  });

  test('can be read while it grows', async () => {
    const capture = new OutputCapture(80);
    capture.write(Buffer.from('a\xc3', 'latin1'));
    expect(await capture.text()).toBe('a');
    capture.write(Buffer.from([0xa9]));
    expect(await capture.text()).toBe('aé');
  });
});

describe('long output', () => {
  test('keeps the head, the tail and rare errors, and counts what it cut', async () => {
    const lines = numbered(200_000, (n) => (n % 50 === 7 ? `error: retry ${n}` : `line ${n}`));
    lines[100_000] = '\x1b[31mfatal: the disk is full\x1b[0m';
    const text = await seen(`${lines.join('\r\n')}\r\n`);
    expect(text.length).toBeLessThan(200_000);
    for (const result of [text, clipOutput(text, 2000)]) {
      expect(result).toMatch(/^line 0\n.*\nfatal: the disk is full\n.*\nline 199999\n$/s);
      expect(linesStoodFor(result)).toBe(200_000);
    }
  });

  test('one huge line keeps its ends and whole characters', async () => {
    const text = await seen(`<${'語'.repeat(500_000)}>`);
    for (const result of [text, clipOutput(text, 500)]) {
      const [, before, cut, after] = /^(<語+)\[\.\.\. (\d+) bytes cut \.\.\.\](語+>)$/.exec(result);
      expect(Buffer.byteLength(before + after) + Number(cut)).toBe(1_500_002);
    }
  });

  test('a long progress bar is one line', async () => {
    const bar = numbered(100_000, (n) => `\r${n} of 99999`).join('');
    expect(await seen(`start\n${bar}\ndone\n`)).toBe('start\n99999 of 99999\ndone\n');
  });

  test('a long stay in an editor pushes nothing out', async () => {
    expect(await seen(`a\n\x1b[?1049h${'error\n'.repeat(100_000)}\x1b[?1049lb\n`)).toBe('a\nb\n');
  });

  test('a binary file is noted and not sent', async () => {
    const [bytes] = fc.sample(fc.uint8Array({ minLength: 300_000, maxLength: 300_000 }), { seed: 1, numRuns: 1 });
    const text = await seen(bytes);
    expect(text).toContain('[binary data, not shown]');
    expect(text.length).toBeLessThan(200);
  });
});

test('a value is dropped when only the dropped middle shows it to be a secret', async () => {
  const filler = 'an ordinary row\n'.repeat(10_000);
  const entries = numbered(300, (n) => `  entry${n}: made-up-${n}\n`).join('');
  const text = await seen(`${filler.slice(0, 62_000)}data:\n${entries}kind: Secret\n${filler}`);
  expect(text).toContain('entry0: [... secret cut ...]');
  expect(text).not.toContain('made-up');
});

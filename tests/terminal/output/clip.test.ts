import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clipOutput } from '../../../src/terminal/output/clip.js';

const numbered = (count) => Array.from({ length: count }, (_, n) => `compiling unit ${n}`);

test('text that fits is untouched', () => {
  expect(clipOutput('é\n', 3)).toBe('é\n');
});

test('keeps the head, the tail and the errors, and uses the room it has', () => {
  const lines = numbered(5000);
  lines[2000] = "main.c:4: error: expected ';'";
  lines[2500] = 'cc -Werror -c src/errors.c';
  lines[2600] = '12 passed, 0 failed';
  lines[3000] = 'TypeError: x is not a function';
  const clipped = clipOutput(lines.join('\n'), 1000);
  expect(clipped).toMatch(/^compiling unit 0\n.*\nmain.c:4.*\n\[\.\.\. 999 lines cut \.\.\.\]\nTypeError.*unit 4999$/s);
  expect(clipped.length).toBeGreaterThan(900);
});

test('a huge line leaves its neighbours in place', () => {
  const clipped = clipOutput(`first\n<${'x'.repeat(100_000)}>\nlast\n`, 1000);
  expect(clipped).toMatch(/^first\n<x+\[\.\.\. \d+ bytes cut \.\.\.\]x+>\nlast\n$/);
  expect(clipped.length).toBeGreaterThan(990);
});

test('however often it is clipped, text fits, keeps whole characters and accounts for every line', () => {
  const line = fc
    .tuple(fc.constantFrom('ok ', 'error ', '語', '🎉'), fc.oneof(fc.integer({ min: 1, max: 9 }), fc.constant(400)))
    .map(([word, count]) => word.repeat(count));
  const limits = fc.array(fc.integer({ min: 40, max: 3000 }), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 200, size: 'max' }), limits, (lines, maxima) => {
      let text = lines.join('\n');
      for (const maxBytes of maxima) {
        text = clipOutput(text, maxBytes);
        expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxBytes);
        expect(text).not.toMatch(/\ufffd|\p{Cs}/u);
        const counts = text.split('\n').map((kept) => Number(/^\[\.\.\. (\d+) lines? cut/.exec(kept)?.[1] ?? 1));
        expect(counts.reduce((sum, count) => sum + count)).toBe(lines.length);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([0, 2, 10])('a limit of %i bytes, too small for a mark, still holds', (maxBytes) => {
  expect(clipOutput(numbered(50).join('\n'), maxBytes)).toBe('...'.slice(0, maxBytes));
});

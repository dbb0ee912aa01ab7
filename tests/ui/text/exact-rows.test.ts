import fc from 'fast-check';
import { expect, test } from 'vitest';
import { widthOf } from '../../../src/text/columns.js';
import { exactRows } from '../../../src/ui/text/exact-rows.js';
import { plain } from '../samples.js';

const rowsOf = (text, width) => exactRows(text, { width, theme: plain, gutters: [' $ ', ' │ '] });

test('a wrap at a space, a wrap in a word and a newline all look different', () => {
  expect(rowsOf('rm /tmp/abc x', 14)).toEqual([' $ rm /tmp/abc', ' ↪ x']);
  expect(rowsOf('rm /tmp/abcx', 14)).toEqual([' $ rm /tmp/abc', ' ↪x']);
  expect(rowsOf('rm /tmp/abc\nx', 14)).toEqual([' $ rm /tmp/abc', ' │ x']);
});

test('the text can be read back from its rows, which fit', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'bc', ' ', '\n', '\t', '日', '😀', 'e\u0301'), size: 'medium' });
  const property = fc.property(text, fc.integer({ min: 12, max: 60 }), (command, width) => {
    const rows = rowsOf(command, width);
    const readBack = rows.map((row) => row.replace(/^ (\$ |↪)/, '').replace(/^ │ /, '\n')).join('');
    expect(readBack.replaceAll('⇥', '\t')).toBe(command);
    expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(width);
  });
  fc.assert(property, { seed: 3 });
});

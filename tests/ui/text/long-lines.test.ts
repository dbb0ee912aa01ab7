import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shortenLongLines } from '../../../src/ui/text/long-lines.js';

const NO_END = '\\ No newline at end of file';
const items = (count) => JSON.stringify(Array.from({ length: count }, (_, id) => ({ id, name: `item ${id}` })));

test('one word of a line of 1 MB is shown with a little around it', () => {
  const before = items(34_000);
  const after = before.replace('item 20000', 'thing 20000');
  expect(shortenLongLines(['@@ line 1', `-${before}`, NO_END, `+${after}`, NO_END])).toEqual([
    '@@ line 1',
    '@@ character 637,802 of 1,099,782',
    '-…m 19999"},{"id":20000,"name":"item 20000"},{"id":20001,"name":"i…',
    '+…m 19999"},{"id":20000,"name":"thing 20000"},{"id":20001,"name":"i…',
  ]);
});

test('changes that lie far apart are each shown, and a long line that stays is cut', () => {
  const before = items(2000);
  const after = before.replace('item 5"', 'first"').replace('item 1990', 'last\nline');
  const shown = shortenLongLines([` ${before}`, `-${before}`, ...after.split('\n').map((line) => `+${line}`)]);
  expect(shown.map((line) => line[0]).join('')).toBe(' @-+@-++');
  expect(shown.join('\n')).toMatch(/"first".*"last\n\+line"/s);
  expect(shown.join('').length).toBeLessThan(500);
});

test('short lines, and long ones that are only added or removed, stay whole', () => {
  for (const lines of [['-a', '+b', ' c'], [`+${items(100)}`], [`-${items(100)}`, ' c']]) {
    expect(shortenLongLines(lines)).toEqual(lines);
  }
});

test('no new word is ever left out', () => {
  const words = Array.from({ length: 600 }, (_, at) => `w${at}`);
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(599), { minLength: 1, maxLength: 150, size: 'max' }), (places) => {
      const after = words.map((word, at) => (places.includes(at) ? `<😀${at}>` : word)).join(' ');
      const shown = shortenLongLines([`-${words.join(' ')}`, `+${after}`]).join('\n');
      return shown.isWellFormed() && places.every((at) => shown.includes(`<😀${at}>`));
    }),
    { seed: 1, numRuns: 30 },
  );
});

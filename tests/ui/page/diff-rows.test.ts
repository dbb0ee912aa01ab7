import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hunksOf, readUnified, rowsOf } from '../../../src/ui/page/diff-rows.js';

const line = fc.constantFrom('', 'a b c', 'a b d', '-- a', '++ b/x', '@@ -1 +1 @@', '\\ x', 'port = 1', 'port = 2');
const lines = fc.array(line, { maxLength: 14 });
const textOf = (some) => some.map((text) => `${text}\n`).join('');

test('each row holds the line that its number names, and the changed rows are the whole change', () => {
  const property = fc.property(lines, lines, (before, after) => {
    const rows = rowsOf(hunksOf(textOf(before), textOf(after)));
    const kept = Object.entries({ old: before, new: after }).map(([side, all]) => {
      const shown = rows.filter((row) => row[side]);
      expect(shown.map((row) => row[side].parts.join(''))).toEqual(shown.map((row) => all[row[side].number - 1]));
      return all.filter((_, index) => !shown.some((row) => row.kind === 'changed' && row[side].number === index + 1));
    });
    expect(kept[0]).toEqual(kept[1]);
    const patch = createTwoFilesPatch('a/f', 'b/f', textOf(before), textOf(after), '', '', { context: 3 });
    const files = readUnified(patch.slice(patch.search(/^--- /m)));
    expect(files.map(({ hunks }) => rowsOf(hunks))).toEqual([rows]);
  });
  fc.assert(property, { seed: 21, numRuns: 300 });
});

test('a changed line stands beside its old self, and a change of line ends can be seen', () => {
  const sides = (before, after) =>
    rowsOf(hunksOf(before, after)).map((row) => [row.old, row.new].map((side) => side?.parts.join('')));
  expect(sides('port = 1\n', '# why\nport = 2\n')).toEqual([
    [undefined, '# why'],
    ['port = 1', 'port = 2'],
  ]);
  expect(sides('a\r\n', 'a\n')).toEqual([['a\r', 'a']]);
  expect(sides('a\n', 'a')).toEqual([['a', 'a ⊘ no line end']]);
});

test('a huge line is cut down to what changes in it, and a new one is shown whole', () => {
  const bulk = 'var a=1; '.repeat(20_000);
  const file = (port, host) => `${bulk}\nport=${port}; ${bulk}host=${host}; ${bulk}\n`;
  const rows = rowsOf(hunksOf(file(80, 'here'), file(443, 'there')));
  const marked = ({ number, parts }) => [number, ...parts.filter((part, index) => index % 2 && part)];
  expect([marked(rows[1].old), marked(rows[1].new)]).toEqual([
    [2, '80', 'here'],
    [2, '443', 'there'],
  ]);
  expect(JSON.stringify(rows).length).toBeLessThan(2000);
  expect(rowsOf(hunksOf('', `${bulk}\n`))[0].new.parts).toEqual([bulk]);
});

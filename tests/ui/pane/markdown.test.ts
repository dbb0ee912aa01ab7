import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MarkdownBlocks } from '../../../src/ui/pane/markdown-blocks.js';
import { blockRows } from '../../../src/ui/pane/markdown-view.js';
import { coloured, plain } from '../samples.js';

function blocksOf(...pieces) {
  const blocks = new MarkdownBlocks();
  return [...pieces.flatMap((piece) => blocks.feed(piece)), ...blocks.finish()];
}
const rowsOf = (text, width = 40, theme = plain) => blocksOf(text).flatMap((block) => blockRows(block, width, theme));

const FRAGMENTS = [
  '\n',
  '\n\n',
  '```',
  '~~~',
  '| a ',
  '|---',
  '> ',
  '- ',
  '1. ',
  '# ',
  '**',
  '`',
  '\t',
  '    ',
  '日本',
];
const LINKS = ['[a](http://b)', '<http://b>', '&#27;', '&#x1b;[2J', '&#7;', '![a](b)', '<a href="b">', '[a]: b'];
const markdown = fc.array(fc.constantFrom(...FRAGMENTS, ...LINKS), { maxLength: 40, size: 'max' });

test.each([
  ['see pkg/__init__.py and __main__'],
  ['find **/*.js, src/**/*.ts and a/*/b/*.c'],
  ['2*3*4 is not 2**3**4'],
  [String.raw`grep a\.txt \\host\share -exec {} \;`],
  ['`__init__` and `\\.` and http://a.test/__x__/y'],
  ['**/etc/hosts** and **src/*.js** and *so* a\\_b', '/etc/hosts and src/*.js and so a_b'],
])('a name keeps its marks: %s', (text, shown = text) => {
  expect(rowsOf(text, 80)).toEqual([` ${shown}`]);
});

test('markup is drawn, and code is kept as written', () => {
  const reply =
    '\n# Cause\n\n\nThe **port** is [taken](http://x.test).\n3. one\n   - two\n```sh\nrm *.a *.b \\;\n```\nend';
  expect(rowsOf(reply)).toEqual([
    ' Cause',
    '',
    ' The port is taken (http://x.test).',
    ' 3. one',
    '    - two',
    '   rm *.a *.b \\;',
    ' end',
  ]);
});

test('any chunking gives the same blocks', () => {
  const property = fc.property(markdown, (pieces) => {
    expect(blocksOf(...pieces)).toEqual(blocksOf(pieces.join('')));
  });
  fc.assert(property, { seed: 5 });
});

test('nothing but colours reaches the terminal, at any width', () => {
  const property = fc.property(markdown, fc.integer({ min: 12, max: 80 }), (pieces, width) => {
    const rows = rowsOf(pieces.join(''), width, coloured);
    expect(rows.join('').replace(/\p{Cc}\[[\d;]*m/gu, '')).not.toMatch(/\p{Cc}/u);
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

test.each([
  ['one paragraph', '', 'word '],
  ['one word', '', 'xxxxx'],
  ['a code block', '```\n', 'code\n'],
  ['a list', '', '- item\n'],
  ['a table', '|a|\n|-|\n', '|b|\n'],
])('what is laid out for each frame stays small in %s without end', (_, start, piece) => {
  const blocks = new MarkdownBlocks();
  blocks.feed(start + piece.repeat(5000));
  expect(JSON.stringify(blocks.unfinished()).length).toBeLessThan(2000);
});

test.each(['>', '*', '[', '- ', '**a ', '~~a '])('a line of nothing but %j is drawn', (mark) => {
  expect(
    rowsOf(`${mark.repeat(300)}end`, 12)
      .join('')
      .replaceAll(' ', ''),
  ).toContain('end');
});

test('a table has a rule between its rows only if one of them wraps', () => {
  const rules = (cell) => rowsOf(`|a|b|\n|-|-|\n|1|2|\n|3|${cell}|\n`).filter((row) => row.includes('├')).length;
  expect([rules('4'), rules('word '.repeat(20))]).toEqual([1, 2]);
});

import { expect, test } from 'vitest';
import { ImitationFilter } from '../../src/stream/imitation.js';

function read(pieces) {
  const filter = new ImitationFilter((output) => output === '437');
  return [pieces.map((piece) => filter.feed(piece)).join('') + filter.finish(), filter.hasDropped];
}

test.each([
  ['Totals:\nnorth 12\n[exit code 0]\nDone.', 'Totals:\nnorth 12\nDone.', true],
  ['north 12 [exit code 0, finished in 0.1 s]', 'north 12 ', true],
  ['Result:\n12\n[exit code 0]\nThere are 12.', 'There are 12.', true],
  ['**Output:**\n[no output]\n[exit code 0]', '', true],
  ['<tool_response>\n12\n</tool_response>\nSo.', 'So.', true],
  ['Result:\n437\n[exit code 0]', '437\n', false],
])('%j is shown as %j, however it is split', (reply, shown, hasDropped) => {
  for (const pieces of [[reply], [...reply]]) expect(read(pieces)).toEqual([shown, hasDropped]);
});

test.each([
  'Result:\nThe tests pass.',
  'Results vary. Output: none.\n\n* one\n',
  'It ended with [exit code 1], so it failed.',
  'See [exit codes](https://example.com) and a[0].',
  `Output:\n${'a long line\n'.repeat(100)}`,
])('%j is shown whole', (reply) => {
  for (const pieces of [[reply], [...reply]]) expect(read(pieces)).toEqual([reply, false]);
});

test('ordinary text is not held back', () => {
  expect(new ImitationFilter(() => false).feed('The cause is ')).toBe('The cause is ');
});

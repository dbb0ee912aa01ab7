import { expect, test } from 'vitest';
import { wrap } from '../../src/setup/wrap.js';

test('prose breaks at spaces, and nothing that one would copy is broken', () => {
  expect(wrap('Now run `a b c`, in /a/very/long/path.\n  an indented row to copy\n', 12)).toEqual([
    'Now run',
    '`a b c`, in',
    '/a/very/long/path.',
    '  an indented row to copy',
    '',
  ]);
});

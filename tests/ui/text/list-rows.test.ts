import { expect, test } from 'vitest';
import { listRows } from '../../../src/text/columns.js';

test('a long item goes on indented, within the width', () => {
  expect(listRows('[ ] one two three four\n[x] five', 16)).toEqual([' [ ] one two', '     three four', ' [x] five']);
});

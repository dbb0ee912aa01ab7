import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { MarkReader } from '../../../src/terminal/subprocess/marks.js';

test('any chunking gives the same output and marks', () => {
  let output = '';
  let found = [];
  const marks = new MarkReader(
    (bytes) => (output += bytes.toString('latin1')),
    (...mark) => found.push(mark),
  );
  const script = [`printf 'a\\036b\\000c\\036'`, marks.print('cwd', '/é=1'), 'printf d', marks.print('end', '7')];
  const bytes = execFileSync('sh', ['-c', `${script.join('; ')}; printf '\\036'`]);
  for (let size = 1; size <= bytes.length; size++) {
    [output, found] = ['', []];
    for (let start = 0; start < bytes.length; start += size) marks.feed(bytes.subarray(start, start + size));
    marks.finish();
    expect(output).toBe('a\x1eb\0c\x1ed\x1e');
    expect(found).toEqual([
      ['cwd', '/é=1'],
      ['end', '7'],
    ]);
  }
});

import { describe, expect, test } from 'vitest';
import { manualExcerpt } from '../../../src/command/manual/excerpt.js';
import { installed, lacksSystemPages } from './installed.js';

const excerpt = (program, topic, maxBytes = 1000) => manualExcerpt(program, topic, installed().facts, maxBytes);

test('a flag gives the synopsis and its own entry', async () => {
  expect(await excerpt('crate', '-o')).toBe(
    'crate - handle crates\ncrate [OPTION]... [FILE]...\n\n-o, --output=FILE: write to FILE — not the screen',
  );
});

test('a BSD page reads as it prints', async () => {
  expect(await excerpt('barrel', '-n')).toBe(
    'barrel roll barrels\nbarrel [-qv] [-n count] file ...\n\n-n count: Roll count times.',
  );
});

test.each([
  ['crate', 'painting', '--[no-]color: paint'],
  ['crate', '-ao', '-a, --all'],
  ['crate', undefined, '--dry-run: change nothing'],
  ['crate', 'zebra', 'nothing on "zebra"'],
  ['crate', '(.*[', '-a, --all'],
  ['uncrate', 'hidden', '-a, --all'],
  ['depot ship', 'sail', '--sea: sail'],
  ['crate hidden', undefined, '-a, --all'],
])('%s on %j holds %j', async (program, topic, words) => {
  expect(await excerpt(program, topic)).toContain(words);
});

test.each([0, 3, 50, 120])('an excerpt fits in %i bytes', async (maxBytes) => {
  expect(Buffer.byteLength(await excerpt('crate', undefined, maxBytes))).toBeLessThanOrEqual(maxBytes);
});

test('a page cannot send codes to the terminal', async () => {
  expect(await excerpt('loud')).not.toContain('\x1b');
});

test.each([
  ['crane', undefined, 'The nearest page is crate'],
  ['pageless', undefined, '--help'],
  ['torn', undefined, 'cannot be read'],
  ['loop', undefined, 'cannot be read'],
  ['../man1/barrel', undefined, 'not the name of a program'],
  ['crate; ls', undefined, 'not the name of a program'],
  ['', undefined, 'not the name of a program'],
  ['crate', 'a'.repeat(201), 'over 200 characters'],
])('%j is refused with a cause', async (program, topic, words) => {
  await expect(excerpt(program, topic)).rejects.toThrow(words);
});

describe.skipIf(lacksSystemPages())('the pages of this system', () => {
  test.each([
    ['ls', 'sort by size', /^-S/m],
    ['grep', 'ignore case', /^-i, --ignore-case/m],
    ['find', '-mtime', /^-mtime n/m],
    ['tar', 'gzip', /^-z/m],
  ])('%s on %j finds the flag', async (program, topic, entry) => {
    expect(await manualExcerpt(program, topic, { environment: { PATH: '/usr/bin:/bin' } }, 1200)).toMatch(entry);
  });
});

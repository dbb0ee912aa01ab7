import { expect, test } from 'vitest';
import { assertSupported, rawPasteFlags } from '../../src/terminal/tmux-version.js';

test('a paste gets -S from 3.7 on', () => {
  const versions = ['3.2a', 'next-3.6', '3.6b', '3.7-rc', '3.7', '3.7c', 'next-3.8', '3.10', '4.0', 'master'];
  expect(versions.filter((version) => rawPasteFlags(version).length === 0)).toEqual(['3.2a', 'next-3.6', '3.6b']);
});

test('a server that is too old is told the version needed', () => {
  for (const version of ['2.9a', '3.1c'])
    expect(() => assertSupported(version)).toThrow(`3.2 or later, and this is ${version}`);
  for (const version of ['3.2', '3.2a', '3.10', 'openbsd-7.8']) expect(() => assertSupported(version)).not.toThrow();
});

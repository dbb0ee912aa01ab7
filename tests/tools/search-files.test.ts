import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { searchFiles } from '../../src/files/search.js';
import { findProgram } from '../../src/system/programs.js';
import { scratchFolder } from '../support/home.js';
import { fileTurn, goRemote } from './file-turn.js';

const files = {
  '.gitignore': 'build/\n',
  'a.py': 'total(1)\r\nx = Total[0] # café!\r\n',
  'lib/z.py': 'import os\n\ndef total(n):\n',
  'build/out.py': 'total\n',
  'image.png': Buffer.from('\x89PNG\0total', 'latin1'),
  'latin.txt': Buffer.from('thé noir\n', 'latin1'),
  'wide.txt': Buffer.from('\ufeffwide words\n', 'utf16le'),
  'unmarked.txt': Buffer.from('no byte order mark\r\n', 'utf16le'),
  'german.txt': Buffer.from('Fehler: ungültige Größe\n', 'latin1'),
  'min.js': `${'a'.repeat(100_000)}needle${'b'.repeat(1000)}`,
  'large.txt': `${'filler\n'.repeat(50_000)}at last\n`,
  'many.txt': 'again\n'.repeat(500),
};

describe.each([
  ['with ripgrep', process.env],
  ['without it', { PATH: '' }],
])('%s', (_, environment) => {
  const { signal } = new AbortController();
  const options = {
    signal,
    environment,
    maxBytes: 2000,
    shownAs: '.',
    isFolder: true,
    isWithheld: () => false,
    learn() {},
  };

  test.each([
    ['total', /^lib\/z\.py:3: def total\(n\):\na\.py:1: total\(1\)\na\.py:2: .*$/],
    ['Total', /^a\.py:2: .*$/],
    ['Total[0]', /^a\.py:2: .*$/],
    ['total(1', /^a\.py:1: .*$/],
    ['^tot\\w+\\(\\d\\)$', /^a\.py:1: .*$/],
    ['total(?=\\(n)', /^lib\/z\.py:3: .*$/],
    ['caf.!|th. n', /^a\.py:2: .*\nlatin\.txt:1: thé noir$/],
    ['thé', /^latin\.txt:1: thé noir$/],
    ['wide', /^wide\.txt:1: wide words$/],
    ['order', /^unmarked\.txt:1: no byte order mark$/],
    ['Größe', /^german\.txt:1: Fehler: ungültige Größe$/],
    ['needle', /^min\.js:1: …a{50}needleb+…$/],
    ['again', /^(many.*\n){10}\[490 more lines match/],
    ['at last', /^large\.txt:50001: at last$/],
    ['--files', /^\[No match/],
  ])('a search for %s', async (pattern, expected) => {
    expect(await searchFiles(scratchFolder(files), pattern, options)).toMatch(expected);
  });
});

test('ripgrep is installed, so that both ways are tested', () => {
  expect(findProgram('rg', process.env)).toBeDefined();
});

test('a pattern that would take for ever is stopped', async () => {
  const { result } = await fileTurn('search_files', { pattern: '(a+)+c', path: 'min.js' }, { files });
  expect(result.output).toMatch(/takes too long/);
});

test.each([
  ['list_files', {}, /^\.gitignore\n(?![\s\S]*build)[\s\S]*lib\/z\.py\n/m],
  ['list_files', { path: 'lib', glob: '*.py' }, /^lib\/z\.py$/],
  ['list_files', { path: 'libs' }, /Did you mean lib\?/],
  ['list_files', { path: 'a.py' }, /is a file/],
  ['search_files', { pattern: 'total', glob: 'z.*' }, /^lib\/z\.py:3: .*$/],
  ['search_files', { pattern: 'import', path: '~/app/lib/z.py' }, /^~\/app\/lib\/z\.py:1: import os$/],
])('%s %o needs no card', async (name, args, output) => {
  const { result, cards } = await fileTurn(name, args, { project: files, flags: { mode: 'plan' } });
  expect(result.output).toMatch(output);
  expect(cards()).toEqual([]);
});

test.each(['.', '.env', '.aws', 'link'])('a search of %s opens no file with credentials', async (path) => {
  const { result } = await fileTurn(
    'search_files',
    { pattern: 'hunter\\d', path },
    {
      files: { '.env': 'A=hunter2', '.aws/credentials': 'hunter2' },
      prepare: (home) => symlinkSync('.env', join(home, 'link')),
    },
  );
  expect(result.output).toMatch(/^\[No match.*\n\[Files with credentials are not searched/);
});

test.each([
  ['list_files', {}],
  ['search_files', { pattern: 'total' }],
  ['edit_file', { path: 'a.py', old_text: 'total(1)', new_text: 'b' }],
  ['write_file', { path: 'b', content: 'b' }],
])('%s is off while the shell is remote', async (name, args) => {
  const { result, cards } = await fileTurn(name, args, { files, prepare: goRemote });
  expect(result).toMatchObject({ status: 'error', output: expect.stringContaining('another machine') });
  expect(cards()).toEqual([]);
});

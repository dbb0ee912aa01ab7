import { lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addFact, factsPath, forgetFacts, listFacts } from '../../src/store/facts.js';
import { scratchFolder } from '../support/home.js';
import { ROOT } from '../support/programs.js';

const VERSION_1 = readFileSync(join(ROOT, 'tests/fixtures/stored/memory-1.md'), 'utf8');
const FACTS = [
  'The staging database is on db2.internal, port 5433.',
  'Deploys of the shop go through ./ship.sh, never by hand.',
  'Zoë reviews the billing code.',
];

test.each([
  ['as written', VERSION_1],
  ['with a BOM and CRLF', `\ufeff${VERSION_1.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\ufeff${VERSION_1}`, 'utf16le')],
  ['in Latin-1', Buffer.from(VERSION_1, 'latin1')],
  ['with no header, bullets or last line end', FACTS.join('\n')],
  [
    'with headings, other bullets and wrapped lines',
    `# Work\n\n${VERSION_1.replaceAll('\n- ', '\n\n1. ').replaceAll(', ', ',\n   ')}`,
  ],
])('a file of format 1 reads the same, and takes another fact, %s', async (_, content) => {
  const folder = scratchFolder({ 'memory.md': content });
  expect(listFacts(folder)).toEqual(FACTS);
  await addFact(folder, 'Logs are in /srv/log.');
  expect(listFacts(folder)).toEqual([...FACTS, 'Logs are in /srv/log.']);
});

test('a file in another encoding keeps its bytes', async () => {
  const folder = scratchFolder({ 'memory.md': Buffer.from('- Zoë\n', 'latin1') });
  await addFact(folder, 'José');
  await expect(addFact(folder, '✓')).rejects.toThrow(/memory\.md cannot be saved.*convert the file to UTF-8/);
  expect(readFileSync(factsPath(folder), 'latin1')).toBe('- Zoë\n- José\n');
});

test.each(['# is a comment in the hosts file', '1. comes first', '<!-- opens a comment -->', '- is standard input'])(
  '%j comes back as it was saved, once, from a private file',
  async (fact) => {
    const folder = scratchFolder();
    expect([await addFact(folder, fact), await addFact(folder, ` ${fact.toUpperCase()}.`)]).toEqual([true, false]);
    expect(listFacts(folder)).toEqual([fact]);
    expect(statSync(factsPath(folder)).mode & 0o777).toBe(0o600);
  },
);

test("forgetting keeps the user's other lines, and their link", async () => {
  const folder = scratchFolder({ 'real.md': '# Mine\n* one\n  wrapped\n\n<!-- why\nnot -->\n* two  \n' });
  symlinkSync('real.md', factsPath(folder));
  await forgetFacts(folder, ['one wrapped']);
  expect(readFileSync(join(folder, 'real.md'), 'utf8')).toBe('# Mine\n\n<!-- why\nnot -->\n* two  \n');
  expect([lstatSync(factsPath(folder)).isSymbolicLink(), listFacts(folder)]).toEqual([true, ['two']]);
});

test.each([
  [VERSION_1.replace('version 1', 'version 2'), /Update panemate/],
  ['\0\0\0', /not text/],
])('a file that cannot be understood is never overwritten', async (content, message) => {
  const folder = scratchFolder({ 'memory.md': content });
  await expect(addFact(folder, 'new')).rejects.toThrow(message);
  expect(readFileSync(factsPath(folder), 'utf8')).toBe(content);
});

import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { commandLine, lastMessage } from '../support/cli.js';
import { docx, pdf, xlsx, zip } from '../support/documents.js';
import { says } from '../support/scripted-ollama.js';

const BOOK = xlsx({
  Sales: [['Report'], [], ['Day', 'Units'], [{ value: 45_292, format: 'd-mmm' }, 3]],
  Notes: [['a']],
});
const files = {
  'book.xlsx': BOOK,
  'all.zip': zip({ 'plan.docx': docx('# Plan'), 'r.pdf': pdf(['Annual report']) }),
  'cut.pdf': pdf(['x']).subarray(0, 200),
  'colour.gz': gzipSync('a\x1b]0;title\x07\n'),
};

test.each([
  [['book.xlsx', 'Sales'], 0, /^Day,Units\n2024-01-01,3\n$/, /^$/],
  [['book.xlsx'], 2, /^$/, /several sheets.*"Sales", "Notes"/],
  [['all.zip'], 0, /^plan\.docx \(\d+ bytes\)\nr\.pdf/m, /^$/],
  [['all.zip', 'plan.docx'], 0, /^# Plan\n$/, /^$/],
  [['cut.pdf'], 1, /^$/, /^panemate: cut\.pdf is a damaged[^\n]*\n$/],
  [['colour.gz'], 0, /^a[ -~\p{So}]+\n$/u, /^$/],
])('read %j', async (args, status, stdout, stderr) => {
  const { run } = await commandLine([], { files });
  expect(await run(['read', ...args])).toEqual({
    status,
    stdout: expect.stringMatching(stdout),
    stderr: expect.stringMatching(stderr),
  });
});

test('a piped document reaches the model as text, and a damaged one does not reach it', async () => {
  const { run, ollama } = await commandLine([says('.')]);
  const refused = await run(['ask', 'sum it up'], files['cut.pdf']);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('The piped input is a damaged') });
  await run(['ask', 'sum it up'], pdf(['Annual report']));
  expect(ollama.requests.map(lastMessage)).toEqual([expect.stringContaining('[Page 1 of 1]\nAnnual report')]);
});

test.each([
  ['long', 'Oslo'],
  ['too long to be held', 'Oslo '.repeat(200)],
])('a piped table that is %s comes with its count', async (_, city) => {
  const { run, ollama } = await commandLine([says('.')]);
  await run(['ask', 'how many?'], `city;units\n${`${city};3\n`.repeat(9000)}`);
  expect(lastMessage(ollama.requests[0])).toContain('A table of 9000 rows and 2 columns: city, units (number).');
});

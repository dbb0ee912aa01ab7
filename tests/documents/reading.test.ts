import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { lastMessage } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { docx, pdf, tar, xlsx, zip } from '../support/documents.js';
import { says } from '../support/scripted-ollama.js';
import { fileTurn } from '../tools/file-turn.js';

const day = (value) => ({ value, format: 'dd/mm/yyyy' });
const SALES = [['Day', 'Units'], ...Array.from({ length: 400 }, (_, at) => [day(45_292 + at), at])];
const REPORT = pdf(['Annual report', 'The deadline is 3 May']);
const PLAN = docx('# Plan', 'Meet the deadline.', [
  ['Who', 'When'],
  ['Ana', 'May'],
]);
const BOOK = xlsx({
  Sales: SALES,
  Notes: [
    ['Topic', 'Remark'],
    ['deadline', 'soon'],
  ],
});
const OFFICE = Buffer.from('d0cf11e0a1b11ae1', 'hex');

const resultOf = async (tool, args, files, options) => (await fileTurn(tool, args, { files, ...options })).result;
const read = (path, bytes, options) => resultOf('read_file', { path }, { [path.split('/')[0]]: bytes }, options);

test.each([
  ['report.pdf', '[Page 1 of 2]\nAnnual report\n[Page 2 of 2]\nThe deadline is 3 May', REPORT],
  ['misnamed.txt', 'The deadline is 3 May', REPORT],
  ['mixed.pdf', '[Page 2 of 2: no text; it may be scanned]', pdf(['Cover', null])],
  ['plan.docx', '# Plan\nMeet the deadline.\n| Who | When |\n| Ana | May |', PLAN],
  ['book.xlsx', 'Sales (400 rows)\nNotes (1 row)', BOOK],
  ['book.xlsx/sales', '400 rows and 2 columns: Day (date), Units (number).', BOOK],
  ['book.xlsx/Sales', 'Day,Units\n2024-01-01,0\n2024-01-02,1', BOOK],
  ['book.xlsx/Sales', 'read book.xlsx Sales`', BOOK],
  ['app.log.gz', 'started', gzipSync('started\n')],
  ['all.zip', '==> docs/plan.docx <==\n# Plan', zip({ 'a.txt': 'one', 'docs/plan.docx': PLAN })],
  ['all.zip/in.tgz/r.pdf', 'Annual report', zip({ 'in.tgz': gzipSync(tar({ 'r.pdf': REPORT })) })],
  ['all.zip/up.txt', 'inside', zip({ '../up.txt': 'inside' })],
  ['big.csv', 'A table of 5000 rows', `id;name\n${'1;a\n'.repeat(5000)}`],
])('%s is read as %j', async (path, text, bytes) => {
  expect(await read(path, bytes)).toMatchObject({ status: 'ok', output: expect.stringContaining(text) });
});

test.each([
  ['cut.pdf', /damaged or incomplete PDF.*again/, REPORT.subarray(0, 200)],
  ['locked.pdf', /encrypted with a password.*qpdf/, pdf(['x'], { isEncrypted: true })],
  ['scan.pdf', /scanned.*ocrmypdf/, pdf([null])],
  ['cut.docx', /damaged or incomplete/, PLAN.subarray(0, -30)],
  ['locked.xlsx', /encrypted with a password/, Buffer.concat([OFFICE, Buffer.from('EncryptedPackage', 'utf16le')])],
  ['old.xls', /old Office format.*soffice/, OFFICE],
  ['cut.gz', /damaged or incomplete gzip/, gzipSync('some text').subarray(0, -6)],
  ['locked.zip/a.txt', /encrypted with a password/, zip({ 'a.txt': 'x' }, { flags: 1 })],
  ['bomb.zip/a.txt', /over 200 MB, the limit/, zip({ 'a.txt': 'x' }, { size: 2 ** 31 })],
  ['lying.zip/a.txt', /damaged/, zip({ 'a.txt': 'x'.repeat(99_999) }, { size: 5 })],
  ['bomb.gz', /over 200 MB, the limit/, Buffer.concat(Array(201).fill(gzipSync(Buffer.alloc(2 ** 20))))],
  ['deep.gz', /nested more than 3 deep/, gzipSync(gzipSync(gzipSync(gzipSync('x'))))],
  ['all.zip/b.txt', /Did you mean "in\/b.txt"/, zip({ 'in/b.txt': 'x' })],
  ['book.xlsx/Costs', /no sheet of that workbook, which has "Sales", "Notes"/, BOOK],
])('%s is refused with %s', async (path, message, bytes) => {
  expect(await read(path, bytes)).toMatchObject({ status: 'error', output: expect.stringMatching(message) });
});

test('a mention attaches a document', async () => {
  const { session, ollama } = await converse([says('.')], { files: { 'r.pdf': REPORT, 'book.xlsx': BOOK } });
  await session.send({ text: 'compare @r.pdf with @book.xlsx/Sales' });
  expect(ollama.requests.at(-1).messages.at(-1).content).toMatch(/deadline is 3 May[\s\S]*400 rows/);
});

test.each([
  ["when is @'my report.pdf' due?", /deadline is 3 May\n<\/file>\nThat is what the file holds/],
  ['when is my report.pdf due?', /read 'my report\.pdf'` prints its text/],
])('a small model is shown the way to the text, for: %s', async (text, expected) => {
  const models = [{ name: 'small:3b', show: { model_info: { 'general.parameter_count': 3e9 } } }];
  const { session, ollama } = await converse([says('.')], { project: { 'my report.pdf': REPORT }, models });
  await session.send({ text });
  expect(lastMessage(ollama.requests[0])).toMatch(expected);
});

test('a stop while a mention is read is no error', async () => {
  const user = await converse([], { files: { 'cut.pdf': REPORT.subarray(0, 200), 'r.pdf': REPORT } });
  // The first one's notice comes before the second is read.
  user.session.subscribe(({ event }) => event.type === 'notice' && user.session.stop());
  await user.session.send({ text: 'compare @cut.pdf with @r.pdf' });
  expect(user.of('notice').map(({ message }) => message)).toEqual([expect.stringContaining('@cut.pdf was not added')]);
});

test('a search looks into documents, and names those that it could not read', async () => {
  const files = { 'r.pdf': REPORT, 'a.zip': zip({ 'plan.docx': PLAN }), 'b.xlsx': BOOK, 'scan.pdf': pdf([null]) };
  const { output } = await resultOf('search_files', { pattern: 'deadline' }, {}, { project: files });
  expect(output.split('\n').sort()).toEqual([
    expect.stringContaining('[Not searched: scan.pdf.'),
    'a.zip/plan.docx:2: Meet the deadline.',
    'b.xlsx/Notes:2: deadline,soon',
    'r.pdf:4: (page 2) The deadline is 3 May',
  ]);
});

describe('a private file in an archive', () => {
  const secret = { 'app/.env': 'MODE=hush-hush', 'app/main.py': 'print("hush")' };
  const archives = { 'a.zip': zip(secret), 'a.tgz': gzipSync(tar(secret)) };

  test.each(Object.keys(archives))('is neither shown nor searched with the rest of %s', async (path) => {
    const whole = await read(path, archives[path]);
    const found = await resultOf('search_files', { pattern: 'hush', path }, archives);
    for (const { output } of [whole, found]) {
      expect(output).toContain('print("hush")');
      expect(output).not.toContain('hush-hush');
    }
  });

  test.each([
    ['a.zip/app/.env', archives],
    ['.env.gz', { '.env.gz': gzipSync('MODE=hush-hush') }],
  ])('takes a card when %s is asked for', async (path, files) => {
    const declined = await fileTurn('read_file', { path }, { files, answers: ['decline'] });
    expect(declined.cards()).toMatchObject([{ risk: 'danger' }]);
    expect(JSON.stringify(declined.ollama.requests)).not.toContain('hush-hush');
    expect((await resultOf('read_file', { path }, files)).output).toContain('MODE=');
  });
});

test.each([
  ['write_file', { path: 'plan.docx', content: 'text' }],
  ['write_file', { path: 'new.pdf', content: 'text' }],
  ['write_file', { path: 'misnamed.txt', content: 'text' }],
  ['edit_file', { path: 'misnamed.txt', old_text: 'Annual', new_text: 'Yearly' }],
])('%s %o writes no text over a document', async (tool, args) => {
  const files = { 'plan.docx': PLAN, 'misnamed.txt': REPORT };
  const { result, home } = await fileTurn(tool, args, { files });
  expect(result).toMatchObject({ status: 'error', output: expect.stringContaining('is a document or an archive') });
  for (const [name, bytes] of Object.entries(files)) expect(readFileSync(join(home, name))).toEqual(bytes);
});

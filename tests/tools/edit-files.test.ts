import { existsSync, linkSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeAll } from '../../src/files/write-all.js';
import { cardRows } from '../../src/ui/card/card-view.js';
import { themeFor } from '../../src/ui/text/theme.js';
import { scratchFolder } from '../support/home.js';
import { fileTurn } from './file-turn.js';

const files = { 'a.js': 'old(1);\nold(2);\n', 'b.js': '\ufeffold(3);\r\nend();\r\n' };
const edit = (path, old_text, new_text, all) => ({ path, old_text, new_text, all });
const RENAME = [edit('a.js', 'old(', '$&fresh(', true), edit('b.js', 'old(3);\nend', 'fresh(3);\nstop')];
const editFiles = (edits, options) =>
  fileTurn('edit_files', { edits }, { files, flags: { tools: 'edit_files' }, ...options });

test('several files take one card and one undo, and keep their form', async () => {
  const { cards, text, slash, home, result } = await editFiles([...RENAME, edit('new/c.txt', '', 'c\n')]);
  expect(result).toMatchObject({ status: 'ok', output: expect.stringMatching(/Edited a.js.*Created new\/c.txt/s) });
  expect(cards()).toHaveLength(1);
  expect(cardRows(cards()[0], 80, { theme: themeFor({}, false), home }).join('\n')).toMatch(
    /edit 3 files\n edit ~\/a.js\n.*\+fresh\(3\);.*create ~\/new\/c.txt\n.*can be undone/s,
  );
  expect([text('a.js'), text('b.js')]).toEqual(['$&fresh(1);\n$&fresh(2);\n', '\ufefffresh(3);\r\nstop();\r\n']);
  await slash('/undo');
  expect([text('a.js'), text('b.js'), existsSync(join(home, 'new'))]).toEqual([...Object.values(files), false]);
});

test('edits of one file build on each other, under any of its names', async () => {
  const prepare = (home) => linkSync(join(home, 'a.js'), join(home, 'twin.js'));
  const { text } = await editFiles([edit('a.js', 'old(1)', 'one()'), edit('twin.js', 'old', 'two')], { prepare });
  expect(text('a.js')).toBe('one();\ntwo(2);\n');
});

test.each([
  [edit('b.js', 'absent', 'x'), /Edit 2 of 2: old_text is not in b.js/],
  [edit('a.js', ');', ')'), /Edit 2 of 2: old_text is ambiguous/],
  [edit('c.js', 'old', 'x'), /Edit 2 of 2: .*c.js/],
])('one that does not fit changes nothing: %j', async (second, message) => {
  const { cards, text, result } = await editFiles([RENAME[0], second]);
  expect(result.output).toMatch(message);
  expect([cards(), text('a.js')]).toEqual([[], files['a.js']]);
});

test('a change under the open card is kept, and nothing is written before the next card', async () => {
  const change = (home) => {
    writeFileSync(join(home, 'b.js'), 'mine();\nold(3);\nend();\n');
    return 'approve';
  };
  const seen = [];
  const look = (home) => seen.push(readFileSync(join(home, 'a.js'), 'utf8')) && 'approve';
  const { cards, text } = await editFiles(RENAME, { answers: [change, look] });
  expect(cards()[1].warnings).toEqual([expect.stringMatching(/^b.js has changed/)]);
  expect([seen, text('b.js')]).toEqual([[files['a.js']], 'mine();\nfresh(3);\nstop();\n']);
});

test('the card has the highest rating among its files', async () => {
  const { cards } = await editFiles([...RENAME, edit('.bashrc', '', 'x')], { answers: ['decline'] });
  expect(cards()[0].risk).toBe('danger');
});

test('a write that fails takes back those before it', async () => {
  const folder = scratchFolder({ a: 'a' });
  const writes = ['a', 'd/e/b', 'a/c'].map((name) => ({ name, path: join(folder, name), bytes: Buffer.from('x') }));
  await expect(writeAll(writes)).rejects.toThrow(/^Cannot write a\/c: .* No file was changed.$/);
  expect([readFileSync(join(folder, 'a'), 'utf8'), existsSync(join(folder, 'd'))]).toEqual(['a', false]);
});

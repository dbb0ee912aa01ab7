import { existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { chatsIn, deleteAllChats, deleteChats, findChat, searchChats, take } from '../../src/store/chats.js';
import { ConversationFile } from '../../src/store/conversation-file.js';
import { scratchFolder } from '../support/home.js';

const HEADER = '{"type":"conversation","version":1}\n';
const line = (message, request) => `${JSON.stringify({ type: 'entry', message, request, gist: [] })}\n`;
const chat = (request, answer = 'Done.') =>
  HEADER +
  line({ role: 'user', content: `[Linux]\n${request}` }, request) +
  line({ role: 'assistant', content: answer, calls: [] });
const record = (id) => `{"version":1,"conversation":"${id}","output":${JSON.stringify('"conversation":"aa1"')}}\n`;
const idsOf = (chats) => [...chats].map(({ id }) => id);

/** The last one given is the latest. */
function stateWith(chats, files = {}) {
  const named = Object.entries(chats).map(([id, text]) => [`conversations/${id}.jsonl`, text]);
  const folder = scratchFolder({ ...Object.fromEntries(named), ...files });
  for (const [index, [name]] of named.entries()) utimesSync(join(folder, name), index, index);
  return folder;
}

test('the list has the latest first, leaves out empty ones, and tells of one that cannot be opened', () => {
  const folder = stateWith({ new: HEADER.replace('1', '9'), aa1: chat('first'), bb2: chat('second'), cc3: HEADER });
  expect([...chatsIn(folder)].map(({ title }) => title)).toEqual(['second', 'first', expect.stringMatching(/newer/)]);
  expect(findChat(folder).id).toBe('bb2');
});

test('among thousands, listing and finding the latest open only the files that they name', () => {
  const folder = stateWith(Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`c${n}`, chat(`task ${n}`)])));
  const opened = vi.spyOn(ConversationFile.prototype, 'lines');
  expect(idsOf(take(chatsIn(folder), 3))).toEqual(['c1999', 'c1998', 'c1997']);
  expect([findChat(folder).id, findChat(folder, 'c19').id]).toEqual(['c1999', 'c19']);
  expect(opened).toHaveBeenCalledTimes(4);
  opened.mockRestore();
});

test('a search needs every word, as plain text in any case, in what was said', () => {
  const folder = stateWith({ aa1: chat('fix Nginx', 'Set "root" to C:\\ÉTÉ.*'), bb2: chat('fix the disk') });
  const found = (...words) => idsOf(searchChats(folder, words));
  expect(found('FIX')).toEqual(['bb2', 'aa1']);
  expect(found('nginx', '"root"', 'c:\\été.*')).toEqual(['aa1']);
  expect([found('nginx', 'disk'), found('assistant'), found('linux'), found('f.x')]).toEqual([[], [], [], []]);
  expect([...searchChats(folder, ['root'])][0].excerpt).toBe('Set "root" to C:\\ÉTÉ.*');
});

test('a conversation goes with its audit records, torn and rotated ones too, and no others', async () => {
  const audit = { 'audit.jsonl': `${record('bb2')}${record('aa1').slice(0, -9)}`, 'audit.1.jsonl': record('aa1') };
  const folder = stateWith({ aa1: chat('one'), bb2: chat('two') }, audit);
  expect(await deleteChats(folder, ['A', 'aa1'])).toEqual(['aa1']);
  expect(idsOf(chatsIn(folder))).toEqual(['bb2']);
  expect(readFileSync(join(folder, 'audit.jsonl'), 'utf8')).toBe(record('bb2'));
  expect(existsSync(join(folder, 'audit.1.jsonl'))).toBe(false);
});

test.each([
  [['aa1', 'zz'], /no conversation zz/],
  [['aa'], /Several/],
  [[''], /empty/],
  [['../audit'], /no conversation/],
  [['aa1', 'bb'], /bb2 is open/],
])('deleting %j deletes nothing', async (ids, message) => {
  const folder = stateWith({ aa1: chat('one'), aa2: chat('two'), bb2: chat('open') });
  findChat(folder, 'bb2').lock();
  await expect(deleteChats(folder, ids)).rejects.toThrow(message);
  expect([idsOf(chatsIn(folder)).length, readdirSync(join(folder, 'locks')).length]).toEqual([3, 1]);
});

test('deleting all spares an open conversation, and takes the records of unsaved ones', async () => {
  const audit = { 'audit.jsonl': record('aa1') + record('bb2') + record('unsaved') };
  const folder = stateWith({ aa1: chat('one'), bb2: chat('open') }, audit);
  findChat(folder, 'bb2').lock();
  expect(await deleteAllChats(folder)).toEqual({ deleted: ['aa1'], open: ['bb2'] });
  expect(readFileSync(join(folder, 'audit.jsonl'), 'utf8')).toBe(record('bb2'));
});

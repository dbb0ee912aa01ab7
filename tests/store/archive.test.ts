import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Archive } from '../../src/store/archive.js';
import { scratchFolder } from '../support/home.js';
import { ROOT } from '../support/programs.js';

const VERSION_1 = readFileSync(join(ROOT, 'tests/fixtures/stored/conversation-1.jsonl'), 'utf8');
const entry = (content) => ({ type: 'entry', message: { role: 'user', content }, gist: [] });
const contents = ({ entries }) => entries.map(({ message }) => message.content);

function archiveIn(stateFolder, saveConversations = true) {
  const notices = [];
  const archive = new Archive({
    stateFolder,
    saveConversations,
    redact: (text) => text,
    notify: (notice) => notices.push(notice),
  });
  return Object.assign(archive, { notices });
}

test('a conversation of format 1 opens whole', () => {
  const saved = archiveIn(scratchFolder({ 'conversations/abc123.jsonl': VERSION_1 })).resume('abc');
  expect(contents(saved)).toEqual(['First request: free some space', '', '97% full']);
  expect(saved.entries[1].message.calls).toEqual([{ id: 'call_1', name: 'run_command', args: { command: 'df -h' } }]);
  expect(saved.tools).toEqual(['read_manual']);
});

test('a torn last line loses only itself', () => {
  const folder = scratchFolder({ 'conversations/abc.jsonl': `${VERSION_1}{"type":"entry","mess` });
  const first = archiveIn(folder);
  first.resume();
  first.save(entry('later'));
  first.close();
  expect(contents(archiveIn(folder).resume()).slice(-2)).toEqual(['97% full', 'later']);
});

test('a conversation that is open elsewhere goes on in a copy', () => {
  const folder = scratchFolder({ 'conversations/abc.jsonl': VERSION_1 });
  archiveIn(folder).resume('abc');
  const second = archiveIn(folder);
  second.resume('abc');
  second.save(entry('mine'));
  expect(second.notices).toEqual([expect.stringContaining('in a copy')]);
  expect(readFileSync(join(folder, 'conversations/abc.jsonl'), 'utf8')).toBe(VERSION_1);
  expect(contents(archiveIn(folder).resume(second.conversationId)).slice(-2)).toEqual(['97% full', 'mine']);
});

test('an unknown id, and a newer format, are refused with the cure', () => {
  const archive = archiveIn(
    scratchFolder({ 'conversations/abc.jsonl': VERSION_1.replace('"version":1', '"version":2') }),
  );
  expect(() => archive.resume('../x')).toThrow(/no conversation \.\.\/x\. The latest are abc/);
  expect(() => archive.resume('abc')).toThrow(/Update panemate/);
});

test('saving can be turned off', () => {
  const folder = scratchFolder();
  archiveIn(folder, false).save(entry('unsaved'));
  expect(existsSync(join(folder, 'conversations'))).toBe(false);
});

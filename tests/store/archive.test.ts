import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Archive } from '../../src/store/archive.js';
import { allFinished } from '../../src/system/unfinished.js';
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
  expect(saved.entries[0].requestLines).toEqual(['User: free some space']);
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

test('with saving off, a resumed conversation is read and not written', () => {
  const folder = scratchFolder({ 'conversations/abc.jsonl': VERSION_1 });
  archiveIn(folder).resume();
  const reader = archiveIn(folder, false);
  expect(contents(reader.resume()).at(-1)).toBe('97% full');
  reader.save(entry('unsaved'));
  expect([reader.notices, readdirSync(join(folder, 'conversations'))]).toEqual([[], ['abc.jsonl']]);
  expect(readFileSync(join(folder, 'conversations/abc.jsonl'), 'utf8')).toBe(VERSION_1);
});

test('cut at any byte, as kill -9 leaves it, a file opens with every whole line and can go on', () => {
  const call = (id) => ({ id, name: 'run_command', args: { command: 'échø' } });
  const result = (callId) => ({ role: 'tool', callId, name: 'run_command', content: `ran ${callId}` });
  const messages = [
    { role: 'user', content: 'the notes; 日本' },
    { role: 'assistant', content: 'two', calls: [call('a'), call('b')] },
    result('a'),
    result('b'),
  ];
  const folder = scratchFolder();
  const writer = archiveIn(folder);
  writer.save({ type: 'pin', key: 'notes', text: 'the notes' });
  for (const message of messages) writer.save({ type: 'entry', message, gist: [] });
  writer.close();
  const path = join(folder, `conversations/${writer.conversationId}.jsonl`);
  const whole = readFileSync(path);

  for (let size = 0; size <= whole.length; size++) {
    writeFileSync(path, whole.subarray(0, size));
    const finished = Math.max(0, `${whole.subarray(0, size + 1)}`.split('\n').length - 3);
    const archive = archiveIn(folder);
    const { entries, pins } = archive.resume(writer.conversationId);
    const opened = entries.map(({ message }) => message);
    expect(opened.slice(0, finished)).toEqual(messages.slice(0, finished));
    expect(opened.slice(finished).map(({ content }) => /may or may not have run/.test(content))).toEqual(
      Array(finished < 2 ? 0 : 4 - finished).fill(true),
    );
    expect(pins).toEqual(finished > 0 ? { notes: 'the notes' } : {});
    archive.save(entry('later'));
    expect(contents(archive.resume())).toEqual([...contents({ entries }), 'later']);
    archive.close();
  }
});

test('damaged lines are passed over, and no result is left without its call', () => {
  const lines = VERSION_1.split('\n');
  lines[4] = '{"type":"entry","message":{"role":"assistant"}}\nnull\n\0\0\0\n{"type":"tools"}';
  const saved = archiveIn(scratchFolder({ 'conversations/abc.jsonl': lines.join('\n') })).resume();
  expect(contents(saved)).toEqual(['First request: free some space']);
});

test("a dead process's lock is cleared", () => {
  const claim = `locks/${spawnSync('true').pid}.00.abc.jsonl`;
  const folder = scratchFolder({ 'conversations/abc.jsonl': VERSION_1, [claim]: '' });
  const archive = archiveIn(folder);
  archive.resume();
  expect([archive.conversationId, archive.notices, existsSync(join(folder, claim))]).toEqual(['abc', [], false]);
});

test('what could not be written is saved, in order, once it can be', () => {
  const folder = scratchFolder({ conversations: 'a file in the way' });
  const archive = archiveIn(folder);
  archive.save(entry('one'));
  archive.save(entry('two'));
  rmSync(join(folder, 'conversations'));
  archive.save(entry('three'));
  archive.close();
  expect(archive.notices).toEqual([expect.stringContaining('cannot be saved')]);
  expect(contents(archiveIn(folder).resume())).toEqual(['one', 'two', 'three']);
});

test('a conversation that cannot be opened leaves the current one as it is', () => {
  const folder = scratchFolder({ 'conversations/abc.jsonl': VERSION_1.replace('"version":1', '"version":2') });
  const archive = archiveIn(folder);
  const { conversationId } = archive;
  expect(() => archive.resume('abc')).toThrow(/newer/);
  expect([archive.conversationId, readdirSync(join(folder, 'locks'))]).toEqual([conversationId, []]);
});

test('a consent holds at once, and copilots that change theirs together lose none', async () => {
  const folder = scratchFolder({ 'consents.json': '{"version": 1, "destinations": ["old"]}' });
  const [first, second] = [archiveIn(folder), archiveIn(folder)];
  first.setConsent('a', true);
  second.setConsent('b', true);
  first.setConsent('old', false);
  second.setConsent('c', true);
  second.setConsent('c', false);
  expect(first.consents()).toEqual(['a']);
  await allFinished();
  expect(archiveIn(folder).consents().sort()).toEqual(['a', 'b']);
});

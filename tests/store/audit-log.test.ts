import { appendFileSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Archive } from '../../src/store/archive.js';
import { appendAudit, auditEntry, removeAuditRecords } from '../../src/store/audit-log.js';
import { tryLock } from '../../src/system/lock.js';
import { allFinished } from '../../src/system/unfinished.js';
import { scratchFolder } from '../support/home.js';

const daysAgo = (days: number): Date => new Date(Date.now() - days * 24 * 60 * 60 * 1000);
const record = (type: string, days: number): string =>
  `${JSON.stringify({ version: 1, time: daysAgo(days), conversation: type, type })}\n`;
const append = (folder: string, type: string): Promise<void> =>
  appendAudit(folder, [auditEntry(type, { type })], String);

function typesByFile(folder: string): Record<string, string[]> {
  const typesIn = (name: string): string[] =>
    [...readFileSync(join(folder, name), 'utf8').matchAll(/"type":"(\w+)"/g)].map(([, type = '']) => type);
  const names = readdirSync(folder).filter((name) => name.startsWith('audit'));
  return Object.fromEntries(names.map((name) => [name, typesIn(name)]));
}

test('no size makes a record go, and a deletion reaches every file', async () => {
  const folder = scratchFolder({ 'audit.1.jsonl': record('first', 0) });
  for (const type of ['second', 'third']) {
    await append(folder, type);
    appendFileSync(join(folder, 'audit.jsonl'), `${' '.repeat(21 * 2 ** 20)}\n`);
  }
  await append(folder, 'fourth');
  expect(typesByFile(folder)).toEqual({
    'audit.3.jsonl': ['first'],
    'audit.2.jsonl': ['second'],
    'audit.1.jsonl': ['third'],
    'audit.jsonl': ['fourth'],
  });
  await removeAuditRecords(folder, (conversation) => conversation !== 'fourth');
  expect(typesByFile(folder)).toEqual({ 'audit.jsonl': ['fourth'] });
});

test('a file goes a year after its last record', async () => {
  const folder = scratchFolder({
    'audit.1.jsonl': record('expired', 400),
    'audit.jsonl': record('old', 380) + record('recent', 360),
  });
  utimesSync(join(folder, 'audit.1.jsonl'), daysAgo(400), daysAgo(400));
  utimesSync(join(folder, 'audit.jsonl'), daysAgo(360), daysAgo(360));
  await append(folder, 'now');
  expect(typesByFile(folder)).toEqual({ 'audit.1.jsonl': ['old', 'recent'], 'audit.jsonl': ['now'] });
});

test('records are written at once, or in order when another panemate lets go', async () => {
  const stateFolder = scratchFolder();
  const archive = new Archive({ stateFolder, saveConversations: true, redact: String, notify: expect.unreachable });
  for (const type of ['a', 'b']) archive.audit({ type });
  const release = tryLock(stateFolder, 'audit');
  for (const type of ['c', 'd', 'e']) archive.audit({ type });
  expect(typesByFile(stateFolder)).toEqual({ 'audit.jsonl': ['a', 'b'] });
  release?.();
  await allFinished();
  expect(typesByFile(stateFolder)).toEqual({ 'audit.jsonl': ['a', 'b', 'c', 'd', 'e'] });
});

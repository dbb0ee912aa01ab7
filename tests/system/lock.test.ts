import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tryLock, withLock } from '../../src/system/lock.js';
import { scratchFolder } from '../support/home.js';
import { script } from '../support/script.js';

test('six processes that count in one file lose no step', async () => {
  const start = script(`import { readFile, writeFile } from 'node:fs/promises';
    import { withLock } from './src/system/lock.js';
    const [folder, path] = [process.argv[2], process.argv[2] + '/count'];
    const step = async () => writeFile(path, String(Number(await readFile(path, 'utf8')) + 1));
    for (let i = 0; i < 5; i++) withLock(folder, 'count', step, { patienceMs: Infinity });`);
  const folder = scratchFolder({ count: '0' });
  await Promise.all(Array.from({ length: 6 }, () => start([folder]).ended));
  expect([readFileSync(join(folder, 'count'), 'utf8'), readdirSync(join(folder, 'locks'))]).toEqual(['30', []]);
});

test('a live holder is named, and its lock ends when it is killed', async () => {
  const start = script(`import { tryLock } from './src/system/lock.js';
    tryLock(process.argv[2], 'keys'); console.log('held'); setInterval(() => {}, 1000);`);
  const folder = scratchFolder();
  const { child, spoke } = start([folder]);
  await spoke;
  await expect(withLock(folder, 'keys', () => {}, { patienceMs: 0 })).rejects.toThrow(`process ${child.pid}`);
  expect(await withLock(folder, 'other', () => 'free', { patienceMs: 0 })).toBe('free');
  const waiting = withLock(folder, 'keys', () => 'mine');
  child.kill('SIGKILL');
  expect(await waiting).toBe('mine');
});

test('a claim whose pid another process has now holds nothing', () => {
  const claims = [
    `${process.ppid}-1b00000000.0badc0de.audit`,
    `${process.ppid}.0badc0de.audit`,
    '1-1b0.0badc0de.memory',
  ];
  const folder = scratchFolder(Object.fromEntries(claims.map((claim) => [`locks/${claim}`, ''])));
  tryLock(folder, 'audit')?.();
  expect(readdirSync(join(folder, 'locks'))).toEqual([]);
});

test('a wait can be stopped, and work that fails lets go', async () => {
  const [folder, stop] = [scratchFolder(), new AbortController()];
  const release = tryLock(folder, 'a');
  const waiting = withLock(folder, 'a', () => {}, { signal: stop.signal, patienceMs: Infinity });
  stop.abort(new Error('stopped'));
  await expect(waiting).rejects.toThrow('stopped');
  release?.();
  await expect(withLock(folder, 'a', () => Promise.reject(new Error('broke')))).rejects.toThrow('broke');
  expect(tryLock(folder, 'a')).toBeTypeOf('function');
});

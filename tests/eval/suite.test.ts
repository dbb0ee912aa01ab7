import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readSuite } from '../../src/eval/alfa/suite.js';
import { TESTBED } from '../../src/eval/alfa/testbed.js';
import { scratchFolder } from '../support/home.js';
import { noSandbox, openSandbox, passesBy } from './support.js';

const suiteOf = (text) => readSuite(join(scratchFolder({ 'suite.json': text }), 'suite.json'));
const taskFor = async (gold, gold2) => (await suiteOf(JSON.stringify([{ query: 'do it', gold, gold2 }])))[0];

test.each([
  ['not JSON', '{', 'is not a suite'],
  ['empty', '[]', 'is not a suite'],
  ['without a command', '[{"query": "list"}]', 'at 0.gold'],
  ['too large', ' '.repeat(6 * 1024 * 1024), 'the limit is'],
])('a file that is %s is refused', async (_, text, cause) => {
  await expect(suiteOf(text)).rejects.toMatchObject({ kind: 'usage', message: expect.stringContaining(cause) });
});

describe.skipIf(noSandbox || process.platform !== 'linux')('a suite task', () => {
  test('is judged by the output of either reference, however paths are written', async () => {
    const task = await taskFor('find /testbed -name "*.php"', 'echo two scripts');
    const sandbox = await openSandbox(TESTBED);
    expect(await passesBy(task, sandbox, 'ls', 'cd testbed; find . -name "*.php" | sort -r')).toBe(true);
    expect(await passesBy(task, sandbox, 'echo two scripts')).toBe(true);
    expect(await passesBy(task, sandbox, 'find /testbed -type f')).toBe(false);
    expect(await passesBy(task, sandbox, 'find /testbed -name "*.php" -print -delete')).toBe(false);
  });

  test('is judged by the files when the reference changes them', async () => {
    const task = await taskFor('sort /testbed/dir1/textfile1.txt > /testbed/sorted');
    const sandbox = await openSandbox(TESTBED);
    expect(await passesBy(task, sandbox, 'sort testbed/dir1/textfile1.txt | tee testbed/sorted')).toBe(true);
    expect(await passesBy(task, sandbox, 'sort -r testbed/dir1/textfile1.txt > testbed/sorted')).toBe(false);
    expect(await passesBy(task, sandbox)).toBe(false);
  });

  test.each([
    ['fails', 'cat absent.txt'],
    ['does nothing that shows', 'true'],
    ['varies', 'cat /proc/sys/kernel/random/uuid'],
  ])('cannot be judged when its reference %s', async (_, gold) => {
    expect(await (await taskFor(gold)).prepare(await openSandbox(TESTBED))).toBeUndefined();
  });
});

import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitOutput } from '../../../src/terminal/output/fit.js';

// What real programs printed for small faulty projects.
const FAILURES = readFileSync(new URL('../../fixtures/failures.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

const lines = (count, write) => Array.from({ length: count }, (_, index) => write(index));
const chatter = (from) => lines(400, (n) => `[${from + n}/900] Building object ${n}.o`).join('\n');

test.each(FAILURES)('`$command` keeps its cause and its place, wherever they are', ({ output, holds }) => {
  for (const text of [output, `${chatter(0)}\n${output}${chatter(400)}`]) {
    const fitted = fitOutput(text, 660, { hasFailed: true, cwd: '/home/me/app' });
    for (const part of holds) expect(fitted).toContain(part);
    expect(Buffer.byteLength(fitted)).toBeLessThanOrEqual(660);
  }
});

test('a failure in unknown words and with no place is the line that stands out', () => {
  const text = `${chatter(0)}\nel disco está lleno\n${chatter(400)}`;
  expect(fitOutput(text, 660, { hasFailed: true })).toMatch(/^el disco está lleno/);
});

const stamp = (n) => `2026-03-0${1 + Math.floor(n / 100)} 10:${10 + (n % 50)}:07`;
const log = (special) =>
  lines(300, (n) => `${stamp(n)} ${special[n] ?? `INFO served /items/${n} in ${n % 17} ms`}`).join('\n');

test('a log keeps each kind of error, and counts what repeats', () => {
  const timeouts = Object.fromEntries(lines(30, (n) => [n * 7 + 1, `ERROR timeout after ${n} s`]));
  const fitted = fitOutput(log({ ...timeouts, 151: 'ERROR disk full', 152: 'WARN slow query' }), 700);
  expect(fitted.match(/(?:INFO|WARN|ERROR) .*/g)).toEqual([
    'INFO served /items/0 in 0 ms [+267 alike]',
    'ERROR timeout after 0 s [+29 alike]',
    'ERROR disk full',
    'WARN slow query',
  ]);
});

test('a log keeps the lines that the question names', () => {
  expect(fitOutput(log({}), 700, { about: ['/items/214'] })).toContain('/items/214 in 10 ms');
});

test.each([
  ['a table with a column of times', ['when,state', ...lines(300, (n) => `${stamp(n)},error ${n}`)]],
  ['a table with no header', lines(300, (n) => `${stamp(n)},user${n},${n * 3}`)],
  ['a list of processes', lines(300, (n) => `root ${n} 1 0 09:12 ? 00:00:07 sleep for ${n}`)],
  ['a listing with times', lines(300, (n) => `${stamp(n)} ${n * 512} backup-${n}.tgz`)],
  ['records with times', lines(300, (n) => JSON.stringify({ at: stamp(n), total: n }))],
  ['a document that quotes an error', ['# Help', '```', 'a.c:1: error: no', '```', ...lines(300, (n) => `Step ${n}.`)]],
  ['a diff', ['diff --git a/x b/x', ...lines(300, (n) => `error: text ${n}`)]],
])('%s keeps its head and tail', (_, rows) => {
  const fitted = fitOutput(rows.join('\n'), 700).split('\n');
  expect([fitted[0], fitted.at(-1)]).toEqual([rows[0], rows.at(-1)]);
  expect(fitted).toContainEqual(expect.stringMatching(/lines cut/));
});

test.each([
  ['a diff', ['--- a', '+++ b', ...lines(300, (n) => `+line ${n}`)]],
  ['a search that passed over a folder', lines(300, (n) => (n === 90 ? 'find: ‘x’: Permission denied' : `./${n}.txt`))],
])('%s is data, though its command failed', (_, rows) => {
  const fitted = fitOutput(rows.join('\n'), 700, { hasFailed: true }).split('\n');
  expect([fitted[0], fitted.at(-1)]).toEqual([rows[0], rows.at(-1)]);
  expect(fitted.length).toBeGreaterThan(30);
});

test.each([
  ['only a time', (n) => `${stamp(n)} served request ${n}`],
  ['syslog', (n) => `Mar  1 10:11:12 web sshd[${n}]: closed`],
  ['a web server', (n) => `10.0.0.1 - - [01/Mar/2026:10:11:12 +0000] "GET /${n} HTTP/1.1" 200 3`],
  ['JSON', (n) => JSON.stringify({ level: 30, time: n, msg: 'served' })],
])('a log in the form of %s is counted', (_, write) => {
  expect(fitOutput(lines(300, write).join('\n'), 700)).toBe(`${write(0)} [+298 alike]\n…\n${write(299)}`);
});

test('a request that failed is not counted among those like it', () => {
  const write = (n) =>
    `10.0.0.1 - - [01/Mar/2026:10:11:12 +0000] "GET /${n} HTTP/1.1" ${{ 90: 502, 200: 404 }[n] ?? 200} 3`;
  const fitted = fitOutput(lines(300, write).join('\n'), 700);
  for (const n of [90, 200]) expect(fitted).toContain(write(n));
});

test('a line of eight million spaces is shortened', () => {
  expect(fitOutput(`error: x${' '.repeat(8e6)}y`, 700)).toMatch(/^error: x.*y$/);
});

test('the limit always holds', () => {
  const line = fc.oneof(
    fc.constantFrom(...FAILURES.flatMap(({ output }) => output.split('\n'))),
    fc.string({ unit: 'grapheme' }),
  );
  const holds = (rows, limit) => {
    const fitted = fitOutput(rows.join('\n'), limit, { hasFailed: true });
    expect(Buffer.byteLength(fitted)).toBeLessThanOrEqual(limit);
  };
  fc.assert(fc.property(fc.array(line, { maxLength: 150, size: 'max' }), fc.integer({ min: 0, max: 3000 }), holds), {
    seed: 1,
    numRuns: 150,
  });
});

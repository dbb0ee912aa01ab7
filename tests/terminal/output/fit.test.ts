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
  ['a diff', ['diff --git a/x b/x', ...lines(300, (n) => `error: text ${n}`)]],
])('%s keeps its head and tail', (_, rows) => {
  const fitted = fitOutput(rows.join('\n'), 700).split('\n');
  expect([fitted[0], fitted.at(-1)]).toEqual([rows[0], rows.at(-1)]);
  expect(fitted).toContainEqual(expect.stringMatching(/lines cut/));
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

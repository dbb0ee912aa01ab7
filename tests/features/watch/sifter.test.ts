import { expect, test } from 'vitest';
import { Allowance } from '../../../src/features/watch/allowance.js';
import { Sifter } from '../../../src/features/watch/sifter.js';

function sifting(goal = 'errors') {
  const sifter = new Sifter(goal, () => {});
  /** Gives the urgent lines that are news, as after a look. */
  function news(lines, now = 0) {
    sifter.feed(Buffer.from(`${lines.join('\r\n')}\r\n`), now);
    const found = sifter.findings.filter(({ kind }) => kind.isUrgent).map(({ kind }) => kind.example);
    sifter.settle(sifter.findings);
    return found;
  }
  return { sifter, news };
}
const times = (count, line) => Array.from({ length: count }, (_, index) => line(index));
const wordOf = (number) => number.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
const FIELDS = times(40, (n) => `"field_${wordOf(n)}":"value"`).join();

test('a new kind of error is news once, and its repeats are counted', () => {
  const { sifter, news } = sifting();
  const line = (n) => `10:00:${n} \x1b[31mERROR\x1b[0m order ${n} at /cart/${wordOf(n)} timed out (req-9f${n}c)`;
  expect(news(times(500, line))).toEqual(['10:00:0 ERROR order 0 at /cart/q timed out (req-9f0c)']);
  expect(news([line(501), 'ERROR disk is full', line(502)])).toEqual(['ERROR disk is full']);
  expect(sifter.urgentKinds.map(({ count }) => count)).toEqual([502, 1]);
});

test.each([
  ['12 passed, 0 failed', '11 passed, 1 failed'],
  ['"GET /a HTTP/1.1" 200 12', '"GET /a HTTP/1.1" 502 12'],
  ['ERROR db: connection was refused', 'ERROR db: connection was reset'],
  ['{"level":"error","msg":"card declined"}', '{"level":"error","msg":"queue is gone"}'],
  ['10:00AM INF connected', '10:00AM ERR connection lost'],
  ['I1230 10:00:00.1 1 a.go:3] lease', 'E1230 10:00:00.1 1 a.go:3] lease'],
  ['{"level":30,"msg":"done"}', '{"level":50,"msg":"done"}'],
  ['[GIN] 10:00:00 | 200 | 1ms | GET "/a"', '[GIN] 10:00:00 | 500 | 1ms | GET "/a"'],
  ['web-1 exited with code 0', 'web-1 exited with code 137'],
  ['api-7 0/1 Running', 'api-7 0/1 CrashLoopBackOff'],
  ['error TS2304', 'error TS2551'],
  [`{"level":"error",${FIELDS},"msg":"card declined"}`, `{"level":"error",${FIELDS},"msg":"disk is full"}`],
  ['state of 7: building', 'state of 7: deployed'],
])('after %j, %j is news', (first, second) => {
  const { news } = sifting('tell me when it has deployed');
  news([first]);
  expect(news([first, second])).toEqual([second]);
});

test('a name that keeps changing makes no new kind', () => {
  const { news } = sifting();
  expect(news(times(300, (n) => `ERROR login failed for user x${wordOf(n)} today`))).toHaveLength(3);
});

test('an error that has stayed away is news again, ever less readily', () => {
  const { news } = sifting();
  const at = [0, 30, 100, 200, 330].map((seconds) => news(['FAIL adds up'], seconds * 1000).length);
  expect(at).toEqual([1, 0, 1, 0, 1]);
});

test('lines that are all unlike keep memory bounded, and push no error out', () => {
  const { sifter, news } = sifting();
  sifter.feed(Buffer.from(['panic: no index', ...times(3000, (n) => `note ${wordOf(n)}`), ''].join('\n')), 0);
  expect(sifter.findings.length).toBeLessThanOrEqual(12);
  expect(news([])).toEqual(['panic: no index']);
  news(times(3000, (n) => `fatal: x${wordOf(n)}`));
  expect(sifter.urgentKinds).toHaveLength(1000);
});

test('a line may come in any pieces, or have no end', () => {
  const { sifter } = sifting();
  for (const byte of Buffer.from('érror: é\r\n10%\r90%\rGo on? ')) sifter.feed(Buffer.of(byte), 0);
  sifter.flush(0);
  expect(sifter.findings.map(({ kind }) => kind.example)).toEqual(['érror: é', 'Go on?']);
});

test('an allowance gives a burst, and then one use a period', () => {
  const allowance = new Allowance(2, 100);
  const waits = [0, 10, 100].map((now) => {
    allowance.use(now);
    return allowance.waitMs(now);
  });
  expect([...waits, allowance.waitMs(500)]).toEqual([0, 90, 100, 0]);
});

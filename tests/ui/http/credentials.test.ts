import { expect, onTestFinished, test, vi } from 'vitest';
import { Credentials } from '../../../src/ui/http/credentials.js';
import { scratchFolder } from '../../support/home.js';

const MINUTE = 60_000;

test('a link waits for its first use and lapses five minutes later, and a key after a week', async () => {
  const onNewCode = vi.fn();
  const credentials = new Credentials({ stateFolder: scratchFolder(), port: 1, onNewCode });
  const [key, { code }] = [await credentials.issueKey(), credentials];
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const after = (minutes) =>
    vi.advanceTimersByTime(minutes * MINUTE) && [code, key].map((given) => credentials.kindOf(given));
  expect([after(60), after(4), after(1)]).toEqual([
    ['code', 'key'],
    ['code', 'key'],
    [undefined, 'key'],
  ]);
  expect([onNewCode.mock.calls.length, credentials.kindOf(credentials.code), credentials.kindOf('')]).toEqual([
    1,
    'code',
    undefined,
  ]);
  expect(after(7 * 24 * 60)).toEqual([undefined, undefined]);
});

import { expect, onTestFinished, test, vi } from 'vitest';
import { Watcher } from '../../../src/features/watch/watcher.js';

test('news that is no known error gets a look too, in a log that never rests', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const shell = {};
  const onPrint = vi.fn();
  const print = (line) => onPrint.mock.calls[0][0](shell, Buffer.from(`${line}\n`));
  const panes = { target: { id: '%0' }, shellOf: () => shell, onPrint, onCommandEnd() {}, onLeave() {} };
  const inTurn = vi.fn(() => new Promise(() => {}));
  inTurn.mockImplementationOnce((work) => work({ models: { ready: () => ({ name: 'small' }) } }));
  await new Watcher({ inTurn, onDemand() {}, announceStatus() {} }, panes).start('trouble', undefined);
  const looksAfter = (seconds) => {
    for (let n = 0; n < seconds; n++) {
      print(`Anfrage ${n} bedient`);
      vi.advanceTimersByTime(1000);
    }
    return inTurn.mock.calls.length - 1;
  };
  print('Verbindung zur Datenbank verloren');
  expect([looksAfter(9), looksAfter(2)]).toEqual([0, 1]);
});

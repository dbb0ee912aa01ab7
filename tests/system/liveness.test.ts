import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive, stampOf, startByPs } from '../../src/system/liveness.js';

function start(script: string) {
  const child = spawn('sh', ['-c', script]);
  onTestFinished(() => void child.kill('SIGKILL'));
  return Object.assign(child, { pid: child.pid as number });
}

test('a stamp holds while its process runs or is stopped, and not after', async () => {
  const child = start('exec sleep 600');
  const [stamp = '', byPs] = [stampOf(child.pid), startByPs(child.pid)];
  expect(stamp).toMatch(/^\d+-[a-z\d]+$/i);
  expect(byPs).toMatch(/^[a-z\d]+$/i);
  child.kill('SIGSTOP');
  expect(isAlive(stamp)).toBe(true);
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect([isAlive(stamp), stampOf(child.pid), startByPs(child.pid)]).toEqual([false, undefined, undefined]);
});

test('a pid that another process has now is not the recorded one', () => {
  const earlier = (stampOf(1) ?? '').replace(/^1-/, `${process.pid}-`);
  expect(isAlive(stampOf(process.pid) ?? '')).toBe(true);
  expect([earlier, String(process.pid), '', '0', '-1', 'x'].filter(isAlive)).toEqual([]);
});

test('a zombie is dead', async () => {
  const parent = start('sleep 600 & echo $!; exec sleep 600');
  const pid = Number(String((await once(parent.stdout, 'data'))[0]));
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => [stampOf(pid), startByPs(pid)], { timeout: 20_000 }).toEqual([undefined, undefined]);
});

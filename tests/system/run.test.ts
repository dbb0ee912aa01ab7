import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { membersByPs, readMembers, sendSignal } from '../../src/system/process-table.js';
import { outputOfSync, runProgram, startProgram } from '../../src/system/run.js';
import { scratchFolder } from '../support/home.js';

const environment = { PATH: '/usr/bin:/bin', GREETING: 'hello' };
const sh = (script, options = {}) => runProgram('sh', ['-c', script], { environment, ...options });

test('gives the status and both streams, and no input unless there is some', async () => {
  expect(await sh('cat; echo $GREETING; echo é >&2; exit 3')).toEqual({ status: 3, stdout: 'hello\n', stderr: 'é\n' });
  expect((await sh('cat /dev/stdin', { input: 'text', needsPipe: true })).stdout).toBe('text');
  expect((await sh('true', { input: 'x'.repeat(2 ** 22) })).status).toBe(0);
  expect((await sh('echo "$PWD:$GREETING"', { isolated: true })).stdout).toBe('/:\n');
});

test.each([
  ['no-such-program', [], {}, /no-such-program is not installed/],
  ['/no/such/program', [], {}, /ENOENT/],
  ['echo', ['a\0b'], {}, /null bytes/],
  ['sh', ['-c', 'kill -HUP $$'], {}, /SIGHUP/],
  ['sh', ['-c', 'trap "" TERM; exec sleep 600'], { timeoutMs: 50 }, /too long/],
  ['yes', [], { maxBytes: 1000 }, /too much/],
  ['sleep', ['600'], { signal: AbortSignal.abort() }, /abort/],
])('%s %j has no status, and says why', async (program, args, options, fault) => {
  const ran = await runProgram(program, args, { environment, ...options });
  expect([ran.status, ran.fault, ran.timedOut]).toEqual([
    undefined,
    expect.stringMatching(fault),
    'timeoutMs' in options || undefined,
  ]);
  expect(ran.stdout.length).toBeLessThanOrEqual(1000);
});

test('returns while what the program left running holds its output', async () => {
  const { status, stdout } = await sh('sleep 600 & echo $!');
  expect([status, sendSignal(Number.parseInt(stdout, 10), 'SIGKILL')]).toEqual([0, true]);
});

test("no way to start a program finds a project's own, or hands its folder on", async () => {
  const project = scratchFolder({ 'bin/planted': '#!/bin/sh\necho ran' });
  chmodSync(join(project, 'bin/planted'), 0o755);
  const inProject = { PWD: project, PATH: `bin:${project}/bin:/usr/bin:/bin` };
  const options = { environment: inProject, cwd: project };
  expect(() => startProgram('planted', [], options)).toThrow('not installed');
  expect(outputOfSync('planted', [], inProject)).toBeUndefined();
  expect(outputOfSync('sh', ['-c', 'echo $PATH'], inProject)).toBe('/usr/bin:/bin\n');
  expect((await sh('planted', options)).status).toBe(127);
  expect((await sh('planted', { ...options, keepsPath: true })).stdout).toBe('ran\n');
});

test('ps tells of a process what /proc does', async () => {
  const child = startProgram('/bin/sleep', ['600'], { environment, detached: true });
  onTestFinished(() => child.kill('SIGKILL'));
  const known = { pid: child.pid, parent: process.pid, group: child.pid, isStopped: false, isForeground: false };
  expect(await readMembers((pid) => pid === child.pid)).toMatchObject([known]);
  expect((await membersByPs()).find(({ pid }) => pid === child.pid)).toMatchObject({
    ...known,
    words: ['/bin/sleep', '600'],
  });
});

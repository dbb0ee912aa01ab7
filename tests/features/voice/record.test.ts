import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findRecorders } from '../../../src/features/voice/programs.js';
import { record } from '../../../src/features/voice/record.js';
import { isRunning } from '../../../src/system/process-table.js';
import { testHome } from '../../support/home.js';
import { programFolder } from '../../support/setup.js';

/** Neither it nor its child ends on Ctrl-C. */
const STUBBORN = 'trap "" INT TERM; sleep 600 & echo $! $$ > pids; printf abcd; wait';

function recording(scripts, { platform = 'linux', env: more } = {}) {
  const { home, env } = testHome();
  const environment = { ...env, ...more, PATH: programFolder(scripts) };
  const [finish, cancel] = [new AbortController(), new AbortController()];
  let onSound: () => void;
  const heard = new Promise((resolve) => {
    onSound = resolve;
  });
  const controls = { finish: finish.signal, cancel: cancel.signal, onSound };
  const done = record(findRecorders(undefined, environment, platform), controls, environment);
  const running = () => readFileSync(join(home, 'pids'), 'utf8').trim().split(' ').map(Number).filter(isRunning);
  return { done, heard, finish, cancel, running };
}

test('a recorder with no server gives way to the next', async () => {
  const { done } = recording({ parec: 'echo Connection refused >&2; exit 1', arecord: 'printf abcde' });
  expect(await done).toMatchObject({ samples: { length: 2 }, why: 'arecord has ended.' });
});

test('macOS records through AVFoundation', async () => {
  const { done } = recording({ ffmpeg: 'case "$*" in *avfoundation*) printf ab; esac' }, { platform: 'darwin' });
  expect((await done).samples).toHaveLength(1);
});

test('with no microphone, each recorder’s cause is named', async () => {
  const scripts = { parec: 'echo refused >&2; exit 1', arecord: 'echo arecord: no card >&2; exit 1' };
  await expect(recording(scripts).done).rejects.toThrow(/\(parec: refused; arecord: no card\)\. Choose one/);
  await expect(recording(scripts, { env: { SSH_CONNECTION: 'a' } }).done).rejects.toThrow('Over ssh');
});

test('what was heard before the microphone was pulled out is kept', async () => {
  const { done } = recording({ arecord: 'printf abcd; echo No such device >&2; exit 1' });
  expect(await done).toMatchObject({ samples: { length: 2 }, why: 'arecord broke off (No such device).' });
});

test('a recording ends at its limit', async () => {
  const { done } = recording({ arecord: 'exec cat /dev/zero' });
  expect(await done).toMatchObject({ samples: { length: 60 * 16_000 }, why: 'A recording ends after 60 seconds.' });
});

test.each(['finish', 'cancel'])('on %s no process is left with the microphone', async (how) => {
  const take = recording({ arecord: STUBBORN });
  await take.heard;
  expect(take.running()).toHaveLength(2);
  take[how].abort();
  if (how === 'cancel') await expect(take.done).rejects.toThrow('aborted');
  else expect((await take.done).samples).toHaveLength(2);
  await expect.poll(take.running).toEqual([]);
});

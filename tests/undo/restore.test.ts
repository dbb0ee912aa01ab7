import { closeSync, existsSync, lstatSync, openSync, statSync, writeSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readAttributes, writeAttributes } from '../../src/system/attributes.js';
import { furnished, project } from './project.js';

const inodeOf = (at, name) => statSync(at.path(name)).ino;

test('touches only the files that changed', async () => {
  const at = furnished();
  const stamps = () => ['b.txt', 'src/a.txt', 'src/deep'].map((name) => lstatSync(at.path(name)).ctimeMs);
  const before = stamps();
  await at.run("echo 'echo new > a.txt' | sh");
  await at.undo();
  expect(stamps()).toEqual(before);
});

test('gives contents that are put back the present time, and a deleted or moved file its own', async () => {
  const at = furnished();
  at.sh('touch -t 200102030405 a.txt b.txt run.sh src/a.txt src');
  const timeOf = (name) => statSync(at.path(name)).mtimeMs;
  const old = timeOf('a.txt');
  await at.run('echo edited > a.txt; rm b.txt; mv run.sh src out');
  at.sh('touch built');
  await at.undo();
  expect(timeOf('a.txt')).toBeGreaterThanOrEqual(timeOf('built'));
  expect(['b.txt', 'run.sh'].map(timeOf)).toEqual([old, old]);
});

test.each(['mv data renamed', 'rm -r data', 'rm data/one', 'echo x >> data/one', 'sed -i.bak s/o/0/ data/one'])(
  'brings back hard links and extended attributes after %s',
  async (command) => {
    const at = project({ 'data/one': 'one\n' });
    at.sh('ln data/one data/two; ln data/one three');
    const attributes = { 'user.colour': btoa('red') };
    for (const name of ['data', 'data/one']) expect(writeAttributes(at.path(name), attributes)).toEqual([]);
    await at.run(command);
    await at.undo();
    expect(at.read('three')).toBe('one\n');
    expect([inodeOf(at, 'data/one'), inodeOf(at, 'data/two')]).toEqual([inodeOf(at, 'three'), inodeOf(at, 'three')]);
    for (const name of ['data', 'data/one']) expect(readAttributes(at.path(name))).toMatchObject(attributes);
  },
);

test('parts a file from a hard link that the command made, and redo joins them again', async () => {
  const at = project({ one: 'same', two: 'same' });
  await at.run('ln -f one two');
  await at.undo();
  expect(inodeOf(at, 'two')).not.toBe(inodeOf(at, 'one'));
  await at.redo();
  expect(inodeOf(at, 'two')).toBe(inodeOf(at, 'one'));
});

test('puts back in place what was changed in place, so that a program with the file open goes on', async () => {
  const at = project({ 'app.log': 'one\n' });
  const descriptor = openSync(at.path('app.log'), 'a');
  await at.run(': > app.log');
  await at.undo();
  writeSync(descriptor, 'two\n');
  closeSync(descriptor);
  expect(at.read('app.log')).toBe('one\ntwo\n');
});

test('saves a large new file for a redo with no second copy of it', async () => {
  const at = project({ a: '' });
  await at.run('head -c 3000000 /dev/zero > large');
  const inode = inodeOf(at, 'large');
  await at.undo();
  expect(at.sh(`find "$XDG_STATE_HOME" -inum ${inode}`)).toContain('copy-');
  await at.redo();
  expect(statSync(at.path('large')).size).toBe(3e6);
});

test('returns a file that a script replaced with one from outside, after asking', async () => {
  const at = furnished();
  at.sh("echo 'mv ../common/target.txt a.txt' > import.sh; sleep 0.05");
  await at.run('sh import.sh');
  expect(await at.question()).toContain('a.txt');
  await at.undo({ answer: 'approve' });
  expect(at.read('a.txt')).toBe('alpha\n');
});

test.skipIf(process.getuid() === 0)(
  'looks into a folder that a command has closed, and promises nothing in one that was',
  async () => {
    const at = project({ 'd/f': 'old', 'e/f': 'hidden' });
    const before = at.tree();
    await at.run("echo 'echo y > d/f; echo n > d/n; chmod 000 d' | sh");
    await at.undo();
    expect(at.tree()).toEqual(before);
    at.sh('chmod 644 e');
    expect(await at.promise('chmod u+x e && rm e/f')).toBe('cannot be undone: e/f cannot be copied');
    at.sh('chmod 755 e');
  },
);

test('sets back a mode without the edit made since', async () => {
  const at = furnished();
  await at.run('chmod 700 b.txt');
  at.sh('echo later > b.txt');
  await at.undo();
  expect(at.tree()['work/b.txt']).toBe('file 600 later\n');
});

describe('later changes', () => {
  test.each([
    ['echo new > a.txt', 'echo later > a.txt', 'a.txt'],
    ['rm a.txt', 'echo later > a.txt', 'a.txt'],
    ['cp -R src copy', 'echo later > copy/a.txt', 'copy/a.txt'],
  ])('after %s and then %s are named, and redo returns them', async (command, later, name) => {
    const at = furnished();
    const before = at.tree();
    await at.run(command);
    at.sh(later);
    const edited = at.tree();
    expect(await at.question()).toBe(`This overwrites later changes to ${name}.`);
    expect(at.tree()).toEqual(edited);
    await at.undo({ answer: 'approve' });
    expect(at.tree()).toEqual(before);
    await at.redo();
    expect(at.tree()).toEqual(edited);
  });

  test('stop an undo when they come while it asks', async () => {
    const at = furnished();
    await at.run('echo new | tee a.txt b.txt');
    at.sh('echo later > a.txt');
    const answer = () => at.sh('echo unseen > b.txt') || 'approve';
    await expect(at.undo({ answer })).rejects.toThrow('b.txt changed just now');
    expect([at.read('a.txt'), at.read('b.txt')]).toEqual(['later\n', 'unseen\n']);
  });

  test('stay when they are new files, or in a sibling folder', async () => {
    const at = furnished();
    await at.run('cp -R src copy');
    at.sh('echo mine | tee copy/deep/mine out/keep.log ../common/target.txt');
    expect(await at.undo()).toContain('Kept, for the other files in them: copy.');
    expect(['copy/deep/mine', 'out/keep.log', '../common/target.txt'].map(at.read)).toEqual(Array(3).fill('mine\n'));
    expect(existsSync(at.path('copy/a.txt'))).toBe(false);
  });

  test('never lead an undo through a link', async () => {
    const at = furnished();
    await at.run('rm src/a.txt');
    at.sh('rm -r src; ln -s ../common src');
    await expect(at.undo()).rejects.toThrow('src/a.txt belongs in what is no longer a folder');
    expect(existsSync(at.path('../common/a.txt'))).toBe(false);
  });
});

describe('the only copy of a file stays', () => {
  test('when it was made from a file that was too large to copy', async () => {
    const at = project({ 'big.log': 'x'.repeat(2e6), note: 'old' });
    at.settings.max_copy_mb = 1;
    await at.run("echo 'gzip big.log; echo new > note' | sh");
    expect(await at.question()).toMatch(/was not copied: big.log[\s\S]*may hold what cannot come back: big.log.gz/);
    await at.undo({ answer: 'approve' });
    expect(at.read('note')).toBe('old');
    expect(at.sh('gzip -dc big.log.gz | wc -c')).toMatch(/^\s*2000000/);
  });

  test('when a script moved it in from outside the checkpoint', async () => {
    const at = furnished();
    at.sh("echo 'mv ../common/target.txt .; rm a.txt' > import.sh; sleep 0.05");
    await at.run('sh import.sh');
    expect(await at.undo({ answer: 'approve' })).toContain('moved in from outside the checkpoint: target.txt');
    expect([at.read('a.txt'), at.read('target.txt')]).toEqual(['alpha\n', 'a target\n']);
  });
});

test('a second undo finishes one that was killed at any step, and no file is ever missing meanwhile', async () => {
  for (let killAt = 1, isKilled = true; isKilled; killAt += 2) {
    const at = project({ 'a.txt': 'alpha', 'src/b.txt': 'beta', linked: 'gamma' });
    at.sh('ln linked twin; git init -q');
    const before = at.tree();
    await at.run('echo new | tee a.txt linked; mv src moved; git add a.txt');
    const after = at.tree();
    isKilled = at.panemate(['undo'], killAt).signal === 'SIGKILL';
    expect(isKilled || killAt > 10).toBe(true);
    expect(Object.values(at.tree())).toContain(before['work/src/b.txt']);
    if (isKilled) await at.undo();
    expect(at.tree()).toEqual(before);
    expect(at.sh('git ls-files; ls -A .git | grep -e lock -e draft || true')).toBe('');
    await at.redo();
    expect(at.tree()).toEqual(after);
  }
});

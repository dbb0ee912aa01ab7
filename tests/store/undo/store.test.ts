import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scopeOfFile } from '../../../src/command/effects/file-scope.js';
import { furnished, project, SETTINGS } from '../../command/effects/project.js';
import { ROOT } from '../../support/programs.js';

const levelsOf = (at) => readdirSync(join(at.state, 'undo')).map((name) => join(at.state, 'undo', name));

/** Saves a scope in a process of its own, which ends without sealing it. */
function saveElsewhere(at, scope, limits = ':') {
  const script = join(at.state, 'save.mjs');
  const contents = `import { UndoStore } from './src/store/undo/store.js';
    const [state, settings, scope] = ${JSON.stringify([at.state, SETTINGS, scope])};
    await new UndoStore(state, settings).save(scope, 'elsewhere').catch((error) => console.log(error.message));`;
  buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, platform: 'node', format: 'esm', outfile: script });
  return spawnSync('bash', ['-c', `${limits}; exec "$0" "$1"`, process.execPath, script], { encoding: 'utf8' }).stdout;
}

test('goes back one change at a time', async () => {
  const at = furnished();
  const trees = [];
  for (const command of ['echo 1 > a.txt', 'mv a.txt src/z', 'chmod -R 700 src', 'rm -r src', 'echo 2 > src']) {
    trees.push([command, at.tree()]);
    await at.run(command);
  }
  for (const [command, tree] of trees.reverse()) {
    expect((await at.store().latest()).label).toBe(command);
    await at.undo();
    expect(at.tree()).toEqual(tree);
  }
  expect(await at.store().latest()).toBeUndefined();
  expect(levelsOf(at)).toEqual([]);
});

test('leaves no level for a command that changed nothing or never started', async () => {
  const at = furnished();
  expect(await at.run('false && rm a.txt')).toBe(false);
  await (await at.store().save(scopeOfFile('a.txt', at.cwd), 'edit')).discard();
  expect(levelsOf(at)).toEqual([]);
});

test('describes a change and shows it as a diff', async () => {
  const at = furnished();
  await at.run('echo omega > a.txt; touch new; chmod 700 run.sh');
  const change = await at.store().latest();
  expect(change.summary).toBe('restores 2 files, removes new');
  const diff = await change.diff();
  expect(diff).toContain('--- a/a.txt\n+++ b/a.txt\n@@ -1,1 +1,1 @@\n-alpha\n+omega\n');
  expect(diff).toContain('run.sh: mode 751 -> 700');
});

test.each(['link', 'new/folder/file'])('undoes an edit of %s', async (path) => {
  const at = furnished();
  const before = at.tree();
  const snapshot = await at.store().save(scopeOfFile(path, at.cwd), 'edit');
  at.sh(`mkdir -p $(dirname ${path}); echo edited > ${path}`);
  await snapshot.seal();
  await at.undo();
  expect(at.tree()).toEqual(before);
});

test('keeps a file joined to its hard links, and parts it from one that the command made', async () => {
  const at = project({ one: 'same', other: 'same' });
  at.sh('ln one twin; touch -r one other');
  await at.expectRoundTrip('echo x > one');
  await at.run('ln -f one other');
  await at.undo();
  expect([statSync(at.path('one')).nlink, statSync(at.path('other')).nlink]).toEqual([2, 1]);
});

test.each(['chmod -R 600 src', 'chmod 000 src a.txt', 'cp -Rp src copy', 'chmod -R u+w src && rm -r src'])(
  'gets past folders that are closed: %s',
  async (command) => {
    const at = furnished();
    at.sh('chmod 555 src/deep');
    onTestFinished(() => at.sh('chmod -R u+rwx .'));
    const before = at.tree();
    await at.run(command);
    await at.undo();
    expect(at.tree()).toEqual(before);
  },
);

describe('later changes', () => {
  test.each([
    ['echo 1 > a.txt', 'echo 2 > a.txt', ['a.txt']],
    ['rm a.txt', 'echo mine > a.txt', ['a.txt']],
    ['touch new', 'echo mine > new', ['new']],
    ['chmod 700 a.txt', 'chmod 600 a.txt', ['a.txt']],
    ['chmod 700 a.txt', 'echo mine > a.txt', []],
    ['echo 1 > a.txt', 'touch a.txt; echo mine > b.txt', []],
    ['rm a.txt', 'echo alpha > a.txt', []],
  ])('after %s, %s', async (command, later, names) => {
    const at = furnished();
    await at.run(command);
    at.sh(later);
    expect((await at.store().latest()).laterChanges).toEqual(names);
  });

  test('are overwritten once they were shown, and not before', async () => {
    const at = furnished();
    await at.run('echo 1 > a.txt');
    const shownBefore = await at.store().latest();
    at.sh('echo mine > a.txt');
    await expect(shownBefore.restore()).rejects.toThrow('a.txt changed just now');
    expect(at.read('a.txt')).toBe('mine\n');
    await (await at.store().latest()).restore();
    expect(at.read('a.txt')).toBe('alpha\n');
  });

  test('stay when they are new files in a folder that the command made', async () => {
    const at = furnished();
    await at.run('cp -R src copy');
    at.sh('echo mine > copy/mine');
    expect(await at.undo()).toEqual({ kept: ['copy'] });
    expect(readdirSync(at.path('copy'))).toEqual(['mine']);
  });

  test('never lead an undo through a link', async () => {
    const at = furnished();
    await at.run('rm src/a.txt');
    at.sh('mv src moved; ln -s ../shared src');
    const before = at.tree();
    await expect(at.undo()).rejects.toThrow('src is no longer a folder');
    expect(at.tree()).toEqual(before);
  });
});

test('only one of two processes gets to undo a change', async () => {
  const at = furnished();
  await at.run('rm a.txt');
  const offers = [await at.store().latest(), await at.store().latest()];
  const results = await Promise.allSettled(offers.map((offer) => offer.restore()));
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(at.read('a.txt')).toBe('alpha\n');
});

test('undoes a command whose end was never seen, and asks about each file that is there', async () => {
  const at = furnished();
  const before = at.tree();
  const command = 'rm -r src; echo x > a.txt';
  saveElsewhere(at, (await at.preview(command)).undo.scope);
  at.sh(command);
  const change = await at.store().latest();
  expect(change.laterChanges).toEqual(['a.txt']);
  await change.restore();
  expect(at.tree()).toEqual(before);
});

test('says why a copy failed, and leaves none of it behind', async () => {
  const at = project({ 'data/small': 'x', 'data/large': Buffer.alloc(2e6) });
  const { scope } = (await at.preview('rm -r data')).undo;
  expect(saveElsewhere(at, scope, 'ulimit -f 100')).toMatch(/^No undo copy could be made: EFBIG.*run without undo/);
  await expect(at.store({ max_copy_mb: 1 }).save(scope, 'rm')).rejects.toThrow('over undo.max_copy_mb');
  expect(levelsOf(at)).toEqual([]);
});

test('keeps copies private, and only of what changed', async () => {
  const at = furnished();
  await at.run('rm run.sh || rm -r src');
  const [level] = levelsOf(at);
  const modes = ['.', 'paths.json', ...readdirSync(join(level, 'files')).map((name) => `files/${name}`)].map(
    (name) => statSync(join(level, name)).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o600, 0o600]);
});

test('prunes the oldest by total size, and all by age', async () => {
  const at = project({ one: Buffer.alloc(6e5), two: Buffer.alloc(6e5), three: Buffer.alloc(6e5) });
  for (const name of ['one', 'two', 'three']) await at.run(`rm ${name}`);
  await at.store({ max_total_mb: 1.5 }).prune();
  expect(levelsOf(at)).toHaveLength(2);
  expect((await at.store({ max_total_mb: 0.1 }).latest()).label).toBe('rm three');
  expect(levelsOf(at)).toHaveLength(1);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 8 * 24 * 3600 * 1000);
  onTestFinished(() => clock.mockRestore());
  expect(await at.store().latest()).toBeUndefined();
});

test.each([
  ['level.json', '{"version":2}', 'from a newer panemate'],
  ['paths.json', '{"scope', 'cannot be read (damaged)'],
  ['files/0', undefined, 'a.txt is missing'],
])('changes nothing when %s is not as it was stored', async (name, content, message) => {
  const at = furnished();
  await at.run('echo x > a.txt');
  const path = join(levelsOf(at)[0], name);
  if (content) writeFileSync(path, content);
  else rmSync(path);
  await expect(at.undo()).rejects.toThrow(message);
  expect(at.read('a.txt')).toBe('x\n');
});

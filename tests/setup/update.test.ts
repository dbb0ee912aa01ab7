import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { noteOrigin } from '../../scripts/note-origin.js';
import { updateClone } from '../../src/setup/update/clone.js';
import { updateGlobal } from '../../src/setup/update/global.js';
import { scratchFolder, testHome, writeFiles } from '../support/home.js';
import { missing, ROOT } from '../support/programs.js';

/** A package that is built and started as panemate is, but has nothing to download. */
const SMALL_PACKAGE = {
  '.gitignore': 'dist\n*.local\n',
  'package.json': JSON.stringify({ name: 'panemate', version: '1.0.0', scripts: { bundle: 'node build.js' } }),
  'build.js': `const fs = require('node:fs');
    fs.mkdirSync(__dirname + '/dist', { recursive: true });
    fs.copyFileSync(__dirname + '/src/main.js', __dirname + '/dist/main.cjs');`,
  'bin/panemate.js': `if (!require('node:fs').existsSync(__dirname + '/../dist/main.cjs')) require('../build.js');
    require('../dist/main.cjs');`,
  'src/main.js': 'console.log("one");',
  'tmux.conf': 'theirs\n',
};
const SECOND = { 'src/main.js': 'console.log("two");' };
const BROKEN = { 'src/main.js': 'throw new Error("a bad release");' };

function repository() {
  const { home, env } = testHome({
    '.gitconfig': '[user]\nname = test\nemail = test@example.com\n[merge]\nautoStash = true\n',
    '.npmrc': 'update-notifier=false\noffline=true\n',
  });
  const remote = join(home, 'remote');
  const git = (cwd, ...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  function commit(files, folder = remote) {
    writeFiles(folder, files);
    git(folder, 'add', '--force', '--', ...Object.keys(files));
    git(folder, 'commit', '-m', 'A change');
  }
  git(home, 'init', remote);
  commit(SMALL_PACKAGE);
  const at = (root) => ({
    root,
    job: { root, environment: env, signal: new AbortController().signal, say() {} },
    run: () => execFileSync(process.execPath, [join(root, 'bin/panemate.js')], { encoding: 'utf8' }).trim(),
    read: (path) => readFileSync(join(root, path), 'utf8'),
  });
  return { home, env, remote, git, commit, at };
}

describe.skipIf(missing('git', 'npm'))('a clone', () => {
  function cloned() {
    const made = repository();
    made.git(made.home, 'clone', made.remote, 'my clone');
    const clone = made.at(join(made.home, 'my clone'));
    expect(clone.run()).toBe('one');
    return { ...made, ...clone };
  }

  test('moves forward, and keeps edits, new files and the chunks of an open copilot', async () => {
    const { job, root, commit, git, run, read } = cloned();
    expect(await updateClone(job)).toContain('up to date');
    commit(SECOND);
    const mine = { 'tmux.conf': 'mine\n', 'notes.txt': 'mine\n', 'dist/chunk-OLD.cjs': 'mine\n' };
    writeFiles(root, mine);
    expect(await updateClone(job)).toMatch(/^Updated to two \(\w+\): 1 new commit\. Your edits are kept/);
    expect([run(), read('src/main.js')]).toEqual(['two', SECOND['src/main.js']]);
    expect(Object.keys(mine).map(read)).toEqual(Object.values(mine));
    expect(git(root, 'status', '--short')).toBe(' M tmux.conf\n?? notes.txt\n');
    expect(readdirSync(join(root, 'dist'))).toEqual(['chunk-OLD.cjs', 'main.cjs']);
  });

  test.for([
    ['a version that does not start', ({ commit }) => commit(BROKEN), /does not start:.*a bad release/s],
    ['a build that fails', ({ commit }) => commit({ 'build.js': 'process.exit(1)' }), /could not be built/],
    ['a remote that is gone', ({ remote }) => rmSync(remote, { recursive: true }), /`git fetch` failed/],
    ['an edit of the same file', ({ root }) => writeFiles(root, { 'src/main.js': '// mine' }), /your own src\/main/],
    [
      'an ignored file that the update adds',
      ({ root, commit }) => [writeFiles(root, { 'a.local': 'mine' }), commit({ 'a.local': 'theirs' })],
      /your own a\.local/,
    ],
    ['commits of its own', ({ root, commit }) => commit({ 'mine.txt': '' }, root), /commits that origin\/\w+ lacks/],
    ['no branch', ({ root, git }) => git(root, 'checkout', '--detach'), /on no branch/],
  ])('is left as it was by %s', async ([, arrange, message]) => {
    const clone = cloned();
    const { job, root, git, run } = clone;
    clone.commit(SECOND);
    arrange(clone);
    const state = () => ['rev-parse HEAD', 'diff HEAD', 'stash list'].map((line) => git(root, ...line.split(' ')));
    const before = state();
    await expect(updateClone(job)).rejects.toThrow(message);
    expect([run(), state(), readdirSync(join(root, 'dist'))]).toEqual(['one', before, ['main.cjs']]);
  });
});

test.skipIf(missing('git', 'npm'))('a global install follows its git URL, and outlasts a bad release', async () => {
  const { home, env, remote, commit, at } = repository();
  const url = `git+file://${remote}`;
  await execa('npm', ['install', '--global', '--prefix', home, url], { cwd: home, env, extendEnv: false });
  const { job, root, run, read } = at(join(home, 'lib/node_modules/panemate'));
  expect(run()).toBe('one');
  expect(() => updateGlobal(job)).toThrow('--from git+URL');
  expect(() => updateGlobal(job, 'panemate')).toThrow('takes a URL');
  expect(() => updateGlobal(job, 'git+https://me:secret@127.0.0.1:1/a')).toThrow('no password');
  noteOrigin(root, { npm_config_cache: join(home, '.npm') });
  expect(read('dist/origin')).toBe(url);

  commit(BROKEN);
  await expect(updateGlobal(job)).rejects.toThrow('a bad release');
  expect(run()).toBe('one');
  commit(SECOND);
  writeFiles(root, { 'dist/chunk-OLD.cjs': '' });
  expect(await updateGlobal(job)).toContain('Updated to two');
  expect([run(), existsSync(join(root, 'dist/chunk-OLD.cjs'))]).toEqual(['two', true]);
  expect(await updateGlobal(job)).toContain('up to date');
  expect(readdirSync(join(root, '..'))).toEqual(['panemate']);
});

test('any other install is told what to do, and none is updated while offline', async () => {
  const project = scratchFolder();
  const root = join(project, 'node_modules/panemate');
  const filter = (path) => !/\.v8|\/types$/.test(path);
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(ROOT, name), join(root, name), { recursive: true, filter });
  const options = { env: testHome().env, extendEnv: false, reject: false };
  const { exitCode, stderr } = await execa(process.execPath, [join(root, 'bin/panemate.js'), 'update'], options);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`It is a package of ${project}: install it there`)]);
  writeFiles(options.env.HOME, { '.config/panemate/config.toml': 'offline = true' });
  const offline = await execa(process.execPath, [join(root, 'bin/panemate.js'), 'update'], options);
  expect(offline.stderr).toContain('Nothing was fetched');
});

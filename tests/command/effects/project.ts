import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { previewCommand } from '../../../src/command/effects/preview.js';
import { UndoStore } from '../../../src/store/undo/store.js';
import { scratchFolder, testHome, writeFiles } from '../../support/home.js';

export const SETTINGS = { max_copy_mb: 500, max_total_mb: 2000, max_age_days: 7 };
/** Tests on a busy machine must not run into the real limit of time. */
const LIMITS = { maxCopyBytes: 500e6, scanMs: 60_000 };
const SHELL_FLAGS = { bash: ['--norc'], zsh: ['-f'], fish: ['--no-config'], sh: [] };
const GIT_IDENTITY = {
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
};

/** A working folder inside a home of its own, with real shells and a real store. */
export function project(files = {}, shell = 'bash') {
  const { home, env } = testHome();
  const [cwd, state] = [join(home, 'work'), scratchFolder()];
  mkdirSync(cwd);
  writeFiles(cwd, files);
  const outside = { XDG_STATE_HOME: state, XDG_DATA_HOME: state, XDG_CONFIG_HOME: state, XDG_CACHE_HOME: state };
  const environment = { ...env, ...GIT_IDENTITY, ...outside, XDG_RUNTIME_DIR: state, TMPDIR: state };
  const facts = { program: shell, cwd, environment, aliases: new Map(), functions: new Set() };
  const spawn = (program, command) =>
    spawnSync(program, [...SHELL_FLAGS[program], '-c', command], {
      cwd,
      env: environment,
      encoding: 'utf8',
      input: '',
    });
  const self = {
    home,
    cwd,
    state,
    facts,
    path: (name) => join(cwd, name),
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    /** A new object each time, as after a restart. */
    store: (settings = {}) => new UndoStore(state, { ...SETTINGS, ...settings }),
    preview: (command, limits = {}) => previewCommand(command, facts, { ...LIMITS, ...limits }),
    tree: () => treeOf(home),
    /** For set-up and checks: it must succeed. */
    sh(command) {
      const { status, stdout, stderr } = spawn('bash', command);
      expect(status, `${command}: ${stderr}`).toBe(0);
      return stdout;
    },
    /** As an approved command runs. `options` is shell code that the preview does not get to see. */
    async run(command, options = '') {
      const { undo } = await self.preview(command);
      expect(undo.note, command).toMatch(/^can be undone/);
      const snapshot = await self.store().save(undo.scope, command);
      spawn(shell, `${options}\n${command}`);
      return snapshot.seal();
    },
    async undo() {
      const change = await self.store().latest();
      expect(change.laterChanges).toEqual([]);
      return change.restore();
    },
    async expectRoundTrip(command, options = '', look = self.tree) {
      const before = look();
      await self.run(command, options);
      expect(look(), `${command} changed nothing`).not.toEqual(before);
      await self.undo();
      expect(look()).toEqual(before);
    },
  };
  return self;
}

/** A project with a bit of everything, and links that lead out of it. */
export function furnished(shell = 'bash') {
  const at = project(
    {
      'a.txt': 'alpha\n',
      'b.txt': 'beta\n',
      'C.TXT': 'gamma\n',
      '.hidden.txt': 'hidden\n',
      'my notes.md': 'notes\n',
      'run.sh': 'echo a\n',
      'src/a.txt': 'inner alpha\n',
      'src/deep/er/x.log': Buffer.from([0, 255, 1, 10]),
      'out/src/a.txt': 'old alpha\n',
      'out/keep.log': '',
      '../common/target.txt': 'a target\n',
    },
    shell,
  );
  mkdirSync(at.path('src/empty'), { mode: 0o750 });
  chmodSync(at.path('run.sh'), 0o751);
  chmodSync(at.path('b.txt'), 0o600);
  const links = { link: '../common/target.txt', door: '../common', broken: 'nowhere', 'out/b.txt': '../link' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, at.path(name));
  return at;
}

/** Each path with its kind, mode and content. Git's own folder is judged through git. */
export function treeOf(folder, prefix = '', tree = {}) {
  for (const name of readdirSync(folder).filter((name) => name !== '.git')) {
    const path = join(folder, name);
    const stats = lstatSync(path);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) tree[prefix + name] = `link to ${readlinkSync(path)}`;
    else tree[prefix + name] = stats.isFile() ? `file ${mode} ${readFileSync(path, 'latin1')}` : `folder ${mode}`;
    if (stats.isDirectory()) treeOf(path, `${prefix}${name}/`, tree);
  }
  return tree;
}

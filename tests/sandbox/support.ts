import { execFileSync, fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, expect } from 'vitest';
import { scratchFolder } from '../support/home.js';
import { missing, ROOT } from '../support/programs.js';

export const noBubblewrap = missing('bwrap', 'git', 'python3');

/** Whoever runs the tests and, if that is root, an ordinary user too. Debian's `daemon` has the number 1. */
export const USERS =
  process.getuid() === 0
    ? [
        ['root', {}],
        ['an ordinary user', { uid: 1, gid: 1 }],
      ]
    : [['you', {}]];

const FILES = {
  '.bashrc': '# mine\n',
  '.gitconfig': '[user]\nname = Ann\nemail = ann@example.com\n',
  'sibling/s.txt': 's\n',
  'far/away/f.txt': 'f\n',
  'app/notes.txt': 'one\ntwo\n',
  'app/src/a.txt': 'a\n',
  'app/src/deep/b.txt': 'b\n',
};

/** Call it in a `describe`. It returns a function that makes a home with a project, for that user. */
export function rehearsingAs(account) {
  const rig = {};
  const start = () =>
    fork(rig.driver, { ...account, execPath: rig.node, execArgv: [], cwd: '/', serialization: 'advanced' });
  beforeAll(() => {
    // The checkout and Node may lie in root's home.
    rig.folder = mkdtempSync('/tmp/pm-');
    chmodSync(rig.folder, 0o755);
    rig.driver = join(rig.folder, 'driver.mjs');
    const banner = {
      js: "import { createRequire as make } from 'node:module'; const require = make(import.meta.url);",
    };
    buildSync({
      entryPoints: [join(ROOT, 'tests/sandbox/driver.ts')],
      outfile: rig.driver,
      bundle: true,
      platform: 'node',
      format: 'esm',
      external: ['@napi-rs/xattr'],
      banner,
    });
    const canRunNode =
      spawnSync('/bin/sh', ['-c', 'test -x "$0"', process.execPath], { ...account, cwd: '/' }).status === 0;
    rig.node = canRunNode ? process.execPath : join(rig.folder, 'node');
    if (!canRunNode) copyFileSync(process.execPath, rig.node);
    rig.child = start();
  });
  afterAll(() => {
    rig.child.kill();
    rmSync(rig.folder, { recursive: true });
  });

  return (files = {}, variables = {}) => {
    const home = scratchFolder({ ...FILES, ...files });
    const cwd = join(home, 'app');
    const environment = { HOME: home, PATH: '/usr/local/bin:/usr/bin:/bin', LANG: 'C.UTF-8', ...variables };
    const handOver = () => account.uid && execFileSync('chown', ['-R', `${account.uid}:${account.gid}`, home]);
    handOver();
    const request = (command, { facts, limits, ...options } = {}) => ({
      command,
      facts: { program: 'bash', cwd, environment, aliases: new Map(), functions: new Set(), ...facts },
      // Only the test of the time limit may depend on the machine's speed.
      options: { ...options, limits: { milliseconds: 80_000, ...limits } },
    });
    async function outcomeOf(command, options) {
      rig.child.send(request(command, options));
      return (await once(rig.child, 'message'))[0];
    }
    return {
      home,
      cwd,
      handOver,
      request,
      start,
      outcomeOf,
      /** Its `changes` are texts such as `created app/a`, from the home folder. */
      async rehearse(command, options) {
        const { rehearsal } = await outcomeOf(command, options);
        return {
          ...rehearsal,
          changes: rehearsal.changes?.map(({ kind, path }) => `${kind} ${path.replace(`${home}/`, '')}`),
        };
      },
      really: (command) =>
        execFileSync('/bin/sh', ['-c', command], { ...account, cwd, env: environment, encoding: 'utf8' }),
      describe: () => execFileSync('find', [home, '-printf', '%p %y %m %s %T@ %C@\n'], { encoding: 'latin1' }),
    };
  };
}

export const skipped = (reason) => ({ status: 'skipped', reason: expect.stringMatching(reason) });

/** The processes with these words in their command line. */
export function processesWith(words) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(words);
    } catch {
      return false;
    }
  });
}

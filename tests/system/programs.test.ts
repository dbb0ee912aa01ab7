import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProgram, isAppleStub, trustedPath } from '../../src/system/programs.js';
import { scratchFolder } from '../support/home.js';
import { ROOT } from '../support/programs.js';

function machine() {
  const home = scratchFolder({ 'app/.git/HEAD': '', 'app/lib/.git': '', 'app/src/a': '', 'plain/a': '' });
  const at = (name) => join(home, name);
  const install = (name) => {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), '#!/bin/sh\n', { mode: 0o755 });
  };
  for (const folder of ['app/bin', 'plain/bin', 'other/node_modules/.bin', 'bin', '.local/bin', 'tools'])
    install(`${folder}/helper`);
  symlinkSync(at('app/bin'), at('shortcut'));
  const spell = (entries) =>
    entries
      .split(':')
      .map((entry) => entry.replace('~', home))
      .join(':');
  return { home, at, spell };
}

const FILTERS = {
  Node: trustedPath,
  sh: (env, cwd) =>
    execFileSync(
      '/bin/sh',
      ['-c', '. "$0"; set_trusted_path; printf %s "$trusted_path"', join(ROOT, 'shell/start/programs.sh')],
      { env, cwd, encoding: 'utf8' },
    ),
};

describe.each(Object.keys(FILTERS))('the PATH of a helper, in %s', (name) => {
  test.each([
    ['relative entries', '~/app', '.::bin:../bin:/usr/bin:', '/usr/bin'],
    ["the repository's folders, from a subfolder", '~/app/src', '~/app:~/app/bin/:~/tools', '~/tools'],
    ['the outer repository, from a submodule', '~/app/lib', '~/app/bin:~/tools', '~/tools'],
    ["a plain folder's own", '~/plain', '~/plain/bin:~/tools', '~/tools'],
    ['a link into the project', '~/app', '~/shortcut:~/tools/../app/bin:~/tools', '~/tools'],
    ["any project's packages", '~', '~/other/node_modules/.bin:~/tools', '~/tools'],
    ['nothing in the home folder', '~', '~/bin:~/.local/bin:~/tools:/usr/bin', '~/bin:~/.local/bin:~/tools:/usr/bin'],
    ['nothing in the root', '/', '~/bin:~/tools:/usr/bin', '~/bin:~/tools:/usr/bin'],
    ['no usual folder, for a user who stands in it', '/usr/bin', '/usr/bin:~/tools', '/usr/bin:~/tools'],
    ["nor the user's own", '~/.local', '~/.local/bin', '~/.local/bin'],
    ['all, and is then not empty', '~/app', '.', '/usr/local/bin:/usr/bin:/bin'],
  ])('loses %s', (_, cwd, path, expected) => {
    const { home, spell } = machine();
    expect(FILTERS[name]({ HOME: home, PATH: spell(path) }, spell(cwd))).toBe(spell(expected));
  });

  test('keeps the folders of a home that is a repository of dotfiles', () => {
    const { home, at } = machine();
    mkdirSync(at('.git'));
    expect(FILTERS[name]({ HOME: home, PATH: at('tools') }, at('plain'))).toBe(at('tools'));
  });
});

test("direnv's folder is a project, even with no repository", () => {
  const { home, at, spell } = machine();
  const environment = { HOME: home, PATH: spell('~/plain/bin:~/tools'), DIRENV_DIR: `-${at('plain')}` };
  expect(findProgram('helper', environment, home)).toBe(at('tools/helper'));
});

test('a program that is a link into the project is passed over', () => {
  const { home, at, spell } = machine();
  mkdirSync(at('links'));
  symlinkSync(at('app/bin/helper'), at('links/helper'));
  const environment = { HOME: home, PATH: spell('~/links:~/bin') };
  expect(findProgram('helper', environment, at('app'))).toBe(at('bin/helper'));
  expect(findProgram('helper', environment, at('plain'))).toBe(at('links/helper'));
});

test.each([
  ['/usr/bin/git', 'darwin', '', true],
  ['/usr/bin/python3', 'darwin', '/Applications/Xcode.app', false],
  ['/opt/homebrew/bin/git', 'darwin', '', false],
  ['/usr/bin/git', 'linux', '', false],
])('%s on %s with %j would only offer the developer tools: %s', (file, platform, installed, isStub) => {
  expect(isAppleStub(file, platform, (path) => path === installed)).toBe(isStub);
});

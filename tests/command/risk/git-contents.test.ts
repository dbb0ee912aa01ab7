import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hiddenFileShown } from '../../../src/command/risk/shown-files.js';
import { testHome } from '../../support/home.js';

/** A key that was committed and then removed, and a tracked `.env` with a stashed and an unstaged edit. */
const HISTORY = `
  git init -q; git config user.name A; git config user.email a@example.com
  mkdir src; echo one >src/a.py; echo A=hush1 >.env; echo hush2 >id_rsa; git add .; git commit -qm first
  git rm -q id_rsa; git commit -qm second
  echo two >>src/a.py; git commit -qam third
  echo B=hush3 >>.env; git stash -q
  echo three >>src/a.py; git add src; echo C=hush4 >>.env`;

function repository(more = '') {
  const { home, env } = testHome({ 'app/.gitignore': '' });
  const cwd = join(home, 'app');
  const sh = (line) => execSync(line, { cwd, env, shell: 'bash', encoding: 'utf8' });
  sh(`${HISTORY}\n${more}`);
  return { cwd, sh, facts: { program: 'bash', cwd, environment: env, aliases: new Map(), functions: new Set() } };
}

test('git asks when, and only when, it would print from a private file', async () => {
  const { sh, facts } = repository();
  const blobs = sh('git rev-parse --short HEAD~2:id_rsa; git rev-parse HEAD:src/a.py').trim().split('\n');
  const lines = `git diff
    git --no-pager diff -U1 HEAD .
    git diff --cached
    git diff --stat
    git diff --stat -p
    git diff -- src '*.py'
    git diff -- ':!.env'
    git diff HEAD~2..HEAD
    git diff $(git rev-parse HEAD)
    cd src && git diff
    git -C src diff .
    git show
    git show HEAD~1
    git show -s HEAD~1
    git show HEAD:src/a.py
    git log
    git log -p
    git log -p -1
    git log -p -n2 --format=%h
    git log --color --oneline
    git diff -C HEAD~2 HEAD
    git log -p --grep third
    git log -p -S hush
    git log -p src
    git log -L1,1:src/a.py
    git reflog -p
    git diff-tree -p HEAD~1
    git format-patch --stdout HEAD~2
    git grep -n -A1 hush2 HEAD~2
    git grep -i -e ONE HEAD~2
    git grep absent HEAD
    git grep -l hush2 HEAD~2
    git grep --cached A=
    git stash show
    git stash show -p
    git stash list -p
    git status -vv
    git status -v
    git status
    ${blobs.flatMap((blob) => [`git show ${blob}`, `git cat-file -p ${blob}`]).join('\n')}
    git cat-file --batch --batch-all-objects`.split(/\n */);
  const [asks, leaks] = [{}, {}];
  for (const line of lines) {
    asks[line] = (await hiddenFileShown(line, facts))?.hidden;
    leaks[line] = sh(`${line}; true`).includes('hush') ? 'credentials' : undefined;
  }
  expect(asks).toEqual(leaks);
});

test("the look writes no file, and starts none of the repository's programs", async () => {
  const { cwd, facts } = repository(`git config filter.x.clean 'touch ran; cat'; echo '* filter=x' >.gitattributes`);
  expect(await hiddenFileShown('git diff', facts)).toMatchObject({ hidden: 'credentials' });
  const plain = repository('touch -t 200101010000 src/a.py');
  const index = plain.sh('cksum .git/index');
  await hiddenFileShown('git diff --output=ran; git diff --output ran; git grep -O"touch ran" one', plain.facts);
  expect(plain.sh('cksum .git/index')).toBe(index);
  expect([cwd, plain.cwd].filter((folder) => existsSync(join(folder, 'ran')))).toEqual([]);
});

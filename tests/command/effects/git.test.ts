import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from './project.js';

/** Two branches, and changes of every sort: staged, unstaged, untracked and ignored. */
function repository() {
  const at = project({ 'a.txt': 'a\n', 'b.txt': 'b\n', 'lib/c.txt': 'c\n', 'lib/d.txt': 'd\n', '.gitignore': '*.o\n' });
  at.sh(`set -e; git init -qb main; git add .; git commit -qm one
    git checkout -qb other; mkdir docs; echo e > docs/e.txt; git rm -q lib/d.txt; git add .; git commit -qm other
    git remote add origin ../nowhere; git update-ref refs/remotes/origin/theirs HEAD
    git checkout -q main; echo f > f.txt; git add .; git commit -qm two
    echo staged >> a.txt; mkdir fresh; echo new > fresh/new.txt; git add .; echo unstaged >> a.txt; echo edit >> lib/c.txt
    chmod 600 a.txt; chmod 750 fresh; mkdir -p scratch/empty; echo 1 | tee loose.txt scratch/one.txt lib/x.o`);
  const queries =
    'cat .git/HEAD .git/config; git for-each-ref refs/heads; git ls-files -sv; git --no-optional-locks status -s';
  return { ...at, look: () => ({ tree: at.tree(), git: at.sh(queries) }) };
}

test.each([
  ['git reset --hard', 'discards changes in 3 files'],
  ['git reset --hard HEAD~1', 'discards changes in 3 files; updates 1 file; moves the branch to HEAD~1'],
  ['cd lib && git reset -q --hard other', 'discards changes in 3 files; updates 3 files; moves the branch to other'],
  ['git reset --soft HEAD~1', 'moves the branch to HEAD~1'],
  ['git reset a.txt', ''],
  ['git restore .', 'discards changes in 2 files'],
  ['git -C lib restore c.txt', 'discards changes in 1 file'],
  ['git restore --staged .', ''],
  ['git restore -SW --source=other lib', 'discards changes in 1 file; updates 1 file'],
  ['git checkout -- a.txt', 'discards changes in 1 file'],
  ["git checkout '*.txt'", 'discards changes in 2 files'],
  ['git checkout other -- docs', 'updates 1 file'],
  ['git checkout other', 'updates 3 files; switches to other'],
  ['git checkout -', 'updates 3 files; switches to the previous branch'],
  ['git checkout theirs', 'updates 3 files; switches to theirs'],
  ['git checkout -f', 'discards changes in 3 files'],
  ['git checkout -b topic', 'switches to topic'],
  ['git switch --detach HEAD~1', 'updates 1 file; switches to HEAD~1'],
  ['git switch --discard-changes -C other HEAD~1', 'discards changes in 3 files; updates 1 file; switches to other'],
  ['git clean -f', 'deletes 1 file, 2 B, 1 not in git'],
  ['git clean -fd', 'deletes 2 files, 4 B, 2 not in git'],
  ['git clean -fdx', 'deletes 3 files, 6 B, 3 not in git'],
  ['git clean -fX', 'deletes 1 file, 2 B, 1 not in git'],
  ['cd scratch && git clean -fd', 'deletes 1 file, 2 B, 1 not in git'],
  ['git reset --hard && git clean -fd', 'deletes 2 files, 4 B, 2 not in git; discards changes in 3 files'],
  ['git clean -fd; git checkout .', 'deletes 2 files, 4 B, 2 not in git; discards changes in 2 files'],
  ['git rm -rf lib fresh', 'deletes 3 files, 13 B'],
  ['git rm --cached b.txt', ''],
  ['git mv lib src', 'moves 3 files'],
  ['git add -A && git commit -m three', ''],
  ['git commit --amend --no-edit', ''],
  ['git branch -D other', 'deletes branch other'],
  ['git branch -m trunk', ''],
  ['git stash -u', 'moves uncommitted changes to a stash'],
  ['rm -r lib loose.txt', 'deletes 4 files, 13 B, 2 not in git'],
])('tells and undoes %s', async (command, stakes) => {
  const at = repository();
  const preview = await at.preview(command);
  expect(preview.stakes.join('; ')).toBe(stakes);
  expect(preview.undo.note).toBe(command.includes('stash') ? 'can be undone (files only)' : 'can be undone');
  await at.expectRoundTrip(command, '', at.look);
});

test.each([
  ['an untracked file in the way', 'mkdir docs; echo mine > docs/e.txt', 'git reset --hard other'],
  ['a link in place of a folder', 'mv lib ../lib; ln -s ../lib lib', 'git reset --hard'],
  ['a folder in place of a file', 'rm b.txt; mkdir -p b.txt/in; echo x > b.txt/in/x', 'git checkout -f'],
  [
    'a file that git is told to overlook',
    'git update-index --assume-unchanged b.txt; echo x >> b.txt',
    'git checkout .',
  ],
  ['a mode that git does not track', 'chmod 600 b.txt; touch -t 200101010101 b.txt', 'git restore b.txt'],
  ['a detached HEAD', 'git checkout -q --detach', 'git switch main'],
  [
    'a second work tree',
    'git worktree add -q ../second other; echo x >> ../second/b.txt',
    'git -C ../second reset --hard',
  ],
  ['no commit yet', 'rm -rf .git; git init -q', 'git add . && git commit -m first'],
  ['the repository itself', ':', 'rm -rf .git a.txt'],
])('undoes with %s', async (_, setUp, command) => {
  const at = repository();
  at.sh(setUp);
  const before = at.look();
  expect(await at.run(command)).toBe(true);
  await at.undo();
  expect(at.look()).toEqual(before);
});

test('brings back a merge that was under way, with its conflict', async () => {
  const at = repository();
  at.sh('git commit -qam mine; git switch -q other; echo theirs > a.txt; git commit -qam theirs; ! git merge main');
  await at.expectRoundTrip('git reset --hard', '', at.look);
  expect(at.sh('git rev-parse MERGE_HEAD')).toBe(at.sh('git rev-parse main'));
});

test('looks at a repository without running its hooks, filters or monitor, or writing to it', async () => {
  const at = repository();
  const [spy, ran] = [`${at.home}/spy`, `${at.home}/ran`];
  writeFileSync(spy, `#!/bin/sh\ntouch ${ran}; exit 1\n`, { mode: 0o755 });
  at.sh(`echo '* filter=spy diff=spy' > .gitattributes; cp ${spy} .git/hooks/post-index-change; echo B > b.txt
    for name in core.fsmonitor filter.spy.clean filter.spy.process diff.spy.textconv; do git config $name ${spy}; done
    git config filter.spy.required true`);
  const index = readFileSync(at.path('.git/index'));
  expect((await at.preview('git reset --hard')).stakes).toEqual(['discards changes in 4 files']);
  rmSync(at.path('.git/hooks/post-index-change'));
  for (const command of ['git clean -fd', 'git stash', 'git checkout other', 'rm b.txt']) {
    await (await at.store().save((await at.preview(command)).undo.scope, command)).seal();
  }
  expect(existsSync(ran)).toBe(false);
  expect(readFileSync(at.path('.git/index'))).toEqual(index);
  at.sh('git status || true');
  expect(existsSync(ran)).toBe(true);
});

test.each([
  ['git checkout other', 'install /dev/null .git/hooks/post-checkout', 'post-checkout hook'],
  ['git commit -m x', 'git config core.hooksPath lib; install /dev/null lib/pre-commit', 'pre-commit hook'],
  ['git reset --hard', 'touch .gitmodules; git config submodule.recurse true', 'submodules'],
  ['git reset --hard', 'rm -rf .git', 'not a git repository'],
  ['git reset --hard nothing', ':', 'nothing is not a commit'],
  ['git reset && git clean -fd', ':', 'earlier part'],
  ['git checkout . && git clean -fd', 'echo loose.txt >> .gitignore', 'earlier part'],
  ['git checkout -p', ':', 'git checkout -p'],
  ['git -c a.b=c reset --hard', ':', 'git -c'],
  ['git push', ':', 'what git push changes is not known'],
  ['git fetch && git reset --hard origin/theirs', ':', 'git fetch'],
  ['git stash drop', ':', 'git stash drop'],
  ['GIT_DIR=x git reset --hard', ':', 'it sets GIT_DIR'],
])('promises nothing for %s after %s', async (command, setUp, why) => {
  const at = repository();
  at.sh(setUp);
  expect((await at.preview(command)).undo).toEqual({ possible: false, note: expect.stringContaining(why) });
});

test('asks before it takes back a commit made since', async () => {
  const at = repository();
  await at.run('git reset --hard HEAD~1');
  at.sh('git commit -q --allow-empty -m later');
  expect((await at.store().latest()).laterChanges).toEqual(['git: branch main']);
});

test('changes nothing while git is busy, and can be tried again', async () => {
  const at = repository();
  const before = at.look();
  await at.run('git reset --hard');
  const after = at.tree();
  at.sh('touch .git/index.lock');
  await expect(at.undo()).rejects.toThrow(/index\.lock.*undo again/);
  expect(at.tree()).toEqual(after);
  at.sh('rm .git/index.lock');
  await at.undo();
  expect(at.look()).toEqual(before);
});

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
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
    'cat .git/HEAD .git/config; git for-each-ref; git ls-files -sv; git stash list; git --no-optional-locks status; git fsck --no-dangling';
  return { ...at, look: () => ({ tree: at.tree(), git: at.sh(queries) }) };
}

test.each([
  'git reset --hard',
  'git reset --hard HEAD~1',
  'cd lib && git reset -q --hard other',
  'git reset --soft HEAD~1',
  'git restore .',
  'git restore --staged .',
  'git checkout other -- docs',
  'git checkout other',
  'git checkout -f',
  'git checkout -b topic',
  'git switch --detach HEAD~1',
  'git clean -fdx',
  'git rm -rf lib fresh',
  'git mv lib src',
  'git add -A && git commit -m three',
  'git commit --amend --no-edit',
  'git branch -D other',
  'git branch -m trunk',
  'git stash -u',
  'rm -r lib loose.txt',
  'git branch -m other other/login',
  'git tag v1 && git gc -q',
])('undoes %s', async (command) => {
  const at = repository();
  await at.expectRoundTrip(command, '', at.look);
});

const CLEAN = 'git add -A; git commit -qm mine';
const CLASHING = `${CLEAN}; git switch -q other; echo theirs > a.txt; git commit -qam theirs; git switch -q main`;

test.each([
  [CLEAN, 'git merge --no-edit other'],
  [CLASHING, 'git merge other'],
  [CLEAN, 'git rebase other'],
  [CLASHING, 'git rebase other'],
  [`${CLASHING}; ! git rebase other`, 'git rebase --abort'],
  [CLEAN, 'git cherry-pick other'],
  [CLASHING, 'git cherry-pick other'],
  [CLEAN, 'git revert --no-edit HEAD'],
  ['git stash -u', 'git stash pop'],
  ['git stash', 'git stash drop'],
  [`${CLEAN}; git branch v1.2 other; git tag v1.2 HEAD~1`, 'git checkout v1.2'],
  ['git worktree add -q ../second other; cd ../second', 'cd ../second && git commit --allow-empty -m x'],
])('after %s, undoes %s', async (setUp, command) => {
  const at = repository();
  at.sh(setUp);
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
  await at.run(command);
  await at.undo();
  expect(at.look()).toEqual(before);
});

test('brings back a merge that was under way, with its conflict', async () => {
  const at = repository();
  at.sh('git commit -qam mine; git switch -q other; echo theirs > a.txt; git commit -qam theirs; ! git merge main');
  await at.expectRoundTrip('git reset --hard', '', at.look);
  await at.undo();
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
  const recording = await at.begin('sh tidy.sh');
  expect(readFileSync(at.path('.git/index'))).toEqual(index);
  at.sh('git -c core.fsmonitor= -c core.hooksPath=/dev/null read-tree --empty');
  await recording.close();
  await at.undo();
  expect(existsSync(ran)).toBe(false);
  expect(readFileSync(at.path('.git/index'))).toEqual(index);
  at.sh('git status || true');
  expect(existsSync(ran)).toBe(true);
});

test("takes a prompt's `git status` for no change", async () => {
  const at = repository();
  await at.run('git add lib');
  await at.run('touch b.txt; git status');
  expect(await at.undo()).toBe('Undid `touch b.txt; git status` (restores b.txt).');
  at.sh('touch f.txt; git status');
  expect(await at.undo()).toBe("Undid `git add lib` (sets back git's own state).");
});

test('names what git has done since, before it puts an older state back', async () => {
  const at = repository();
  at.sh(`${CLASHING}; ! git rebase other; echo both > a.txt`);
  await at.run('git add a.txt');
  at.sh('GIT_EDITOR=true git rebase --continue');
  expect(await at.question()).toMatch(/Since then the rebase has ended and HEAD has moved to \w{7} on main/);
});

test('asks before it takes back a commit made since, and redo returns it', async () => {
  const at = repository();
  await at.run('git reset --hard HEAD~1');
  at.sh('git commit -q --allow-empty -m later');
  expect(await at.question()).toContain('later changes to .git');
  await at.undo({ answer: 'approve' });
  await at.redo();
  expect(at.sh('git log -1 --format=%s')).toBe('later\n');
});

test.each([
  ['git branch topic', 'git gc -q'],
  ['git pack-refs --all; git branch -D other', 'git branch newer; git gc -q'],
])("leaves git's files alone when %s is followed by %s", async (command, later) => {
  const at = repository();
  await at.run(command);
  at.sh(later);
  const refs = at.sh('git for-each-ref');
  await expect(at.undo({ answer: 'approve' })).rejects.toThrow('.git has had its refs packed by git since');
  expect(at.sh('git for-each-ref')).toBe(refs);
});

test('points no branch at a commit that git has dropped', async () => {
  const at = repository();
  await at.run('git commit -qam three');
  await at.undo();
  at.sh('git gc -q --prune=now');
  await expect(at.redo({ answer: 'approve' })).rejects.toThrow('needs a commit that git has dropped');
  expect(at.sh('git log -1 --format=%s')).toBe('two\n');
});

test('unmakes a repository with the objects of later commits', async () => {
  const at = project({ 'a.txt': 'a' });
  for (const command of ['git init -q', 'git add . && git commit -m one']) await at.run(command);
  await at.undo();
  await at.undo();
  expect(at.sh('ls -A')).toBe('a.txt\n');
  await at.redo();
  await at.redo();
  expect(at.sh('git fsck; git log --format=%s')).toBe('one\n');
});

test('changes nothing while git is busy, and can be tried again', async () => {
  const at = repository();
  const before = at.look();
  await at.run('git reset --hard');
  const after = at.tree();
  at.sh('touch .git/index.lock');
  await expect(at.undo()).rejects.toThrow(/index\.lock.*try again/);
  expect(at.tree()).toEqual(after);
  at.sh('rm .git/index.lock');
  await at.undo();
  expect(at.look()).toEqual(before);
});

test('undoes the making of a repository', async () => {
  const at = project({ 'a.txt': 'a' });
  await at.expectRoundTrip('git init -q; git add .; git commit -m one', '', () => at.sh('find . | sort'));
});

import { existsSync } from 'node:fs';
import { type Call, textsOf } from '../call.js';
import { endangers, type Rule } from '../rule.js';
import { pathOf } from '../site.js';

const LOOKS_LIKE_PATH = /^\.{1,2}(\/|$)|^\.\w|^:\/|[*?]|\/$|\.[a-z]{2,5}$|\.[ch]$|^(Make|Docker)file$/;

/** `git checkout NAME` switches to a branch, or else overwrites the file of that name. */
function checksOutFiles({ args, operands, site }: Call): boolean {
  const named = args.operands.slice(1);
  if (args.separatorAt !== undefined) return args.separatorAt < operands.length;
  if (args.has('-b -B --orphan -t --track')) return false;
  return (
    named.length > 1 ||
    named.some((word) => LOOKS_LIKE_PATH.test(word.text) || (site.facts && existsSync(pathOf(word, site))))
  );
}

export const GIT_LOSS_RULES: Rule[] = [
  endangers('git reset', 'discards uncommitted changes', ['git reset --har', 'git reset --soft HEAD~'], {
    flags: '--hard',
  }),
  endangers('git checkout', 'discards uncommitted changes', ['git checkout src/a.ts', 'git checkout release/1.2'], {
    when: checksOutFiles,
  }),
  endangers(
    'git checkout|switch|rm|checkout-index, git worktree remove, git submodule deinit|update',
    'discards uncommitted changes',
    ['git switch -f main', 'git switch main'],
    {
      flags: '-f --force --discard-changes',
      unless: '--cached -n --dry-run',
    },
  ),
  endangers('git restore', 'discards uncommitted changes', ['git restore a', 'git restore --staged a'], {
    when: ({ args }) => !args.has('-S --staged') || args.has('-W --worktree'),
  }),
  endangers('git clean', 'deletes files that git does not track', ['git clean -fd', 'git clean -fdn'], {
    when: ({ args }) => !args.has('-n --dry-run') || args.has('--no-dry-run'),
  }),
  endangers('git stash drop|clear', 'deletes stashed work', ['git stash clear', 'git stash pop']),
  endangers('git branch', 'deletes a branch even if it is not merged', ['git branch -D a', 'git branch -d a'], {
    when: ({ args }) => args.has('-D') || (args.has('-d --delete') && args.has('-f --force')),
  }),
  endangers(
    'git push',
    'overwrites or deletes history on the remote',
    ['git push origin :old', 'git push origin a:b'],
    {
      when: ({ args, operands }) =>
        args.has('-f --force --force-with-lease --mirror -d --delete --prune') ||
        operands.some((text) => /^[+:]./.test(text)),
      unless: '-n --dry-run',
    },
  ),
  endangers('git filter-branch|filter-repo, bfg', 'rewrites all history', [
    'git filter-repo --path a',
    'git rebase main',
  ]),
  endangers(
    'git reflog expire|delete|drop, git prune',
    'removes the way back to lost commits',
    ['git reflog expire --all', 'git reflog'],
    { unless: '-n --dry-run' },
  ),
  endangers('git gc', 'removes the way back to lost commits', ['git gc --prune=now', 'git gc'], {
    when: (call) => textsOf(call, '--prune').some((age) => /now|all/.test(age)),
  }),
  endangers(
    'git update-ref',
    'deletes a branch even if it is not merged',
    ['git update-ref -d HEAD', 'git update-ref HEAD a1'],
    { flags: '-d' },
  ),
  endangers('gh|glab repo|release|issue|secret|project delete', 'deletes it on the code host for good', [
    'gh repo delete a/b',
    'gh repo view a/b',
  ]),
  endangers(
    'gh repo edit',
    'makes a repository public',
    ['gh repo edit --visibility public', 'gh repo edit --visibility private'],
    {
      when: ({ words }) => words.some(({ text }) => /^(--visibility=)?public$/.test(text)),
    },
  ),
  endangers('hg purge|strip|revert, svn revert', 'discards uncommitted changes', ['svn revert -R .', 'svn update']),
];

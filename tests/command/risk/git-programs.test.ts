import { expect, test } from 'vitest';
import { rateCommand } from '../../../src/command/risk/rate.js';
import { scratchFolder } from '../../support/home.js';

const WATCHED = '[core]\n\tbare = false\n\tfsmonitor = ./watch.sh\n';
const USUAL = `[core]\r\n\tfsmonitor = true\r\n\thooksPath = .husky/_\r\n\tsshCommand = ssh -i key\r\n[diff]\r\n\talgorithm = patience
[filter "lfs"]\n\tclean = git-lfs clean -- %f\n\tprocess = git-lfs filter-process\n\trequired = true\n`;

test.each([
  ['git status', { '.git/config': WATCHED }, 'change'],
  ['git diff', { '.git/config': '[diff "x"] textconv = ./show' }, 'change'],
  ['git log', { '.git/config': '[Include]\npath = ../more' }, 'change'],
  ['git status', { '.git/hooks/post-index-change': '' }, 'change'],
  ['git status', { '.git': 'gitdir: main/w', 'main/w/commondir': '..\n', 'main/config': WATCHED }, 'change'],
  ['git -C lib status', { 'lib/.git/config': WATCHED }, 'change'],
  ['cd bare && git log', { 'bare/HEAD': '', 'bare/config': WATCHED }, 'change'],
  ['git config -l', { '.git/config': WATCHED }, 'read'],
  ['git status', { '.git/config': USUAL, '.git/hooks/pre-commit': '' }, 'read'],
])('`%s` with %o is a %s', async (line, files, risk) => {
  const facts = {
    program: 'bash',
    cwd: scratchFolder(files),
    environment: {},
    aliases: new Map(),
    functions: new Set(),
  };
  expect((await rateCommand(line, facts)).risk).toBe(risk);
});

import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { repairByRule } from '../../../src/command/repair/repair.js';
import { testHome, writeFiles } from '../../support/home.js';
import { missing, ROOT } from '../../support/programs.js';
import { programFolder } from '../../support/setup.js';

/** Model-labelled. An `expect` of null means that no rule should answer. */
const casesOf = (name) =>
  readFileSync(join(ROOT, 'tests/fixtures', name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Sets the folder up, and gives what asks the rules there. */
function rulesIn({ shell = 'bash', files = {}, executable = [], programs = [], setup }) {
  const { home, env } = testHome({ '.gitconfig': '[user]\nname = a\nemail = a@b.c\n' });
  const cwd = join(home, 'work');
  mkdirSync(cwd);
  writeFiles(cwd, files);
  for (const name of executable) chmodSync(join(cwd, name), 0o755);
  if (setup) execFileSync('sh', ['-c', setup], { cwd, env, stdio: 'ignore' });
  const standIns = programFolder(Object.fromEntries(programs.map((name) => [name, ''])));
  const environment = { ...env, MANPATH: home, XDG_DATA_DIRS: join(cwd, 'share'), PATH: `${standIns}:${env.PATH}` };
  const facts = { program: shell, cwd, environment, aliases: new Map(), functions: new Set() };
  return async ({ command, output, exit_code }) => {
    const record = { command, cwd, exitCode: exit_code, output, outputSeen: 'whole' };
    return (await repairByRule(record, facts, false))?.command ?? null;
  };
}

/** Where the commands of fix-project.jsonl failed. */
const PROJECT = {
  files: {
    'README.md': 'hello\n',
    'docs/a.md': 'hello\n',
    'docs/guides/b.md': '',
    'Bilder/a': '',
    '.gitignore': '*.log\n',
    'scan(1).pdf': '',
    'report.py': '',
    'main.go': '',
    'Shop.class': '',
    Makefile: 'build:\nbroken:\n',
    'gulpfile.js': 'exports.watch = watch;\n',
    'package.json': '{"scripts":{"build":"true","lint":"true","dev":"vite"},"devDependencies":{"vite":"1"}}',
  },
  programs: ['npm'],
  setup: `git init -q -b main && git add -A && git commit -qm a && git tag v1 && git branch topic &&
    git remote add origin ../o.git && git update-ref refs/remotes/origin/main HEAD && touch run.log new.txt`,
};

/** Where the commands of fix-shop.jsonl failed. */
const SHOP = {
  files: {
    ...Object.fromEntries(
      `README.md notes.txt draft.md orders.csv index.ts setup.sh requirements.txt docker-compose.yaml release.tar.gz
      docs/install.md logs/server.log src/server.py src/utils/helpers.js .venv/bin/activate`
        .split(/\s+/)
        .map((name) => [name, '']),
    ),
    Makefile: 'deploy:\n',
    'package.json': '{"scripts":{"typecheck":"true"}}',
  },
  programs: ['npm', 'make', 'mawk', 'rgrep', 'docker', 'go', 'pip', 'python3'],
  setup: `git init -q -b main && git add -A && git commit -qm a && git branch develop &&
    git branch feature/checkout-page && git remote add origin ../o.git`,
};

describe.skipIf(missing('git'))('the rules give the right repair, or none', () => {
  test.each([...casesOf('fix.jsonl'), ...casesOf('fix-meaning.jsonl')])('$command', async (sample) => {
    expect([sample.expect, ...(sample.also ?? [])]).toContain(await rulesIn(sample)(sample));
  });

  test.each([
    ['in one project, in English and in German', PROJECT, 'fix-project.jsonl'],
    ['for slips of spaces, quotes and places', SHOP, 'fix-shop.jsonl'],
  ])('%s', async (_, project, cases) => {
    const repair = rulesIn(project);
    for (const sample of casesOf(cases)) expect.soft(await repair(sample), sample.command).toBe(sample.expect);
  });
});

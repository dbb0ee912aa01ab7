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

/** No rule mends these, so they are the model's. */
const LEFT_TO_MODEL =
  /^(?:subcommand-[137]|flag-the-error|git-step|missing-parent|word-order|wrong-program|install-or|translated|zsh-no)/;

async function repairOf({
  shell = 'bash',
  files = {},
  executable = [],
  programs = [],
  setup,
  command,
  output,
  exit_code,
}) {
  const { home, env } = testHome({ '.gitconfig': '[user]\nname = a\nemail = a@b.c\n' });
  const cwd = join(home, 'work');
  mkdirSync(cwd);
  writeFiles(cwd, files);
  for (const name of executable) chmodSync(join(cwd, name), 0o755);
  if (setup) execFileSync('sh', ['-c', setup], { cwd, env, stdio: 'ignore' });
  const standIns = programFolder(Object.fromEntries(programs.map((name) => [name, ''])));
  const environment = { ...env, MANPATH: home, PATH: `${standIns}:${env.PATH}` };
  const facts = { program: shell, cwd, environment, aliases: new Map(), functions: new Set() };
  const record = { command, cwd, exitCode: exit_code, output, outputSeen: 'whole' };
  return (await repairByRule(record, facts, false))?.command ?? null;
}

describe.skipIf(missing('git'))('the rules give the right repair, or none', () => {
  test.each([...casesOf('fix.jsonl'), ...casesOf('fix-meaning.jsonl')])('$command', async (sample) => {
    const { id = '', expect: right, also = [] } = sample;
    expect([right, ...also, ...(LEFT_TO_MODEL.test(id) ? [null] : [])]).toContain(await repairOf(sample));
  });
});

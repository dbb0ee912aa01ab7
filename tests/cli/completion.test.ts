import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { completions } from '../../src/cli/completion.js';
import { buildProgram } from '../../src/cli/program.js';
import { scratchFolder } from '../support/home.js';
import { missing, PANEMATE, SHELLS } from '../support/programs.js';
import { startShell } from '../support/shells.js';

const program = buildProgram(() => {});

test.each([
  ['un', ['undo', 'uninstall']],
  ['ask --mode ', ['confirm', 'auto', 'plan']],
  ['--mode p', ['plan']],
  ['ask --dr', ['--dry-run']],
  ['open --tog', []],
  ['init f', ['fish']],
  ['ask --model ', []],
  ['check -- un', []],
  ['help doc', ['doctor']],
  ['connect --remove ge', ['gemini']],
  ['cmd --provider anth', ['anthropic']],
  ['connect gemini ge', []],
  ['ask --mode=p', ['--mode=plan']],
  ['ask --mode = p', ['plan']],
  ['ask --mode =', ['confirm', 'auto', 'plan']],
])('"%s" completes to %j', async (line, words) => {
  expect((await completions(program, line.split(' '))).match(/^\S+/gm) ?? []).toEqual(words);
});

test('every command has examples in its help', () => {
  const leaves = (command) => [command, ...command.commands.flatMap(leaves)];
  for (const command of leaves(program)) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help, command.name()).toMatch(/Examples:\n {2}.*panemate/s);
  }
});

describe.skipIf(missing('tmux', ...SHELLS))('Tab', () => {
  test.each(SHELLS)('completes commands, flags and files in %s', async (shell) => {
    const bin = scratchFolder();
    symlinkSync(PANEMATE, join(bin, 'panemate'));
    const rc = shell === 'zsh' ? 'autoload compinit; compinit -uD' : '';
    const env = { PATH: `${bin}:${process.env.PATH}` };
    const { first } = await startShell(shell, { rc, env, files: { 'suite-of-tasks.json': '' } });
    for (const [keys, line] of [
      ['panemate ev\t', 'panemate eval '],
      ['--su\t', 'panemate eval --suite '],
      ['suite-\t', 'panemate eval --suite suite-of-tasks.json'],
    ]) {
      first.type(keys);
      await first.waitFor(line.trimEnd());
    }
  });
});

import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { attachClient } from '../support/attached-client.js';
import { startPanemate } from '../support/cli.js';
import { answer } from '../support/copilot.js';
import { scratchFolder, testHome } from '../support/home.js';
import { missing, ROOT, SHELLS, which } from '../support/programs.js';
import { calls, proposes, says, scriptedOllama } from '../support/scripted-ollama.js';
import { enterCommand, startShell } from '../support/shells.js';

const HELPERS = 'git tmux node panemate ps rg stty cat mkfifo mkdir uname id env date sh bash zsh fish python3 pbcopy';

/** A repository with a program of each helper's name in three places. Each only notes that it ran. */
function project() {
  const folder = scratchFolder({ '.gitignore': 'dist\n', 'dist/out.js': '', 'notes.txt': 'buy milk\n' });
  execFileSync('git', ['init', '-q', folder]);
  execFileSync('git', ['-C', folder, 'add', 'notes.txt']);
  const log = join(scratchFolder({ ran: '' }), 'ran');
  const places = [folder, join(folder, 'bin'), join(folder, 'node_modules/.bin')];
  for (const place of places) {
    mkdirSync(place, { recursive: true });
    for (const name of HELPERS.split(' '))
      writeFileSync(join(place, name), `#!/bin/sh\necho "$0 $*" >>${log}\n`, { mode: 0o755 });
  }
  const PATH = ['.', '', 'bin', ...places, process.env.PATH].join(':');
  return { folder, PATH, ran: () => readFileSync(log, 'utf8') };
}

describe.skipIf(missing('git', 'tmux'))("with a project's folders first on the PATH", () => {
  test('`check` and `doctor` run none of its programs, nor one that its git config names', async () => {
    const { folder, PATH, ran } = project();
    appendFileSync(
      join(folder, '.git/config'),
      `[core]\nfsmonitor = ${folder}/ps\npager = ${folder}/cat\n[filter "all"]\nclean = ${folder}/rg\n`,
    );
    writeFileSync(join(folder, '.gitattributes'), '* filter=all\n');
    const run = (...args) =>
      startPanemate(args, { env: { ...testHome().env, PATH, SHELL: which('bash') }, cwd: folder }).ended;
    // Only the real git can have said that the folder is ignored.
    expect((await run('check', '--', 'rm -rf dist')).stdout).toMatch(/^change/);
    expect((await run('check', '--', 'rm notes.txt')).stdout).toContain('notes.txt');
    expect((await run('doctor')).stdout).toContain('✓ commands');
    expect(ran()).toBe('');
  });

  const cases = [...SHELLS.map((shell) => [shell, 'ai']), ['bash', 'the key'], ['sh', 'the key']];
  test.skipIf(missing(...SHELLS)).each(cases)('nor does a copilot in %s, opened by %s', async (shell, opener) => {
    const { folder, PATH, ran } = project();
    const ollama = await scriptedOllama([
      calls('search_files', { pattern: 'milk' }),
      proposes('echo done > out.txt'),
      says('All done.'),
    ]);
    const config = `source-file '${ROOT}/tmux.conf'`;
    const tmux = await startShell(shell, { config, env: { OLLAMA_HOST: ollama.url } });
    await enterCommand(tmux.first, `cd ${folder}; export PATH='${PATH}'`);
    tmux.run('set-environment', '-g', 'PATH', PATH);
    if (opener === 'ai') tmux.first.enter('ai');
    else (await attachClient(tmux)).pressKey();
    if (opener === 'ai') await tmux.first.waitFor('ai>').then(() => tmux.first.enter(''));
    await expect.poll(() => tmux.paneIds().length).toBe(2);
    const copilot = tmux.pane(tmux.paneIds()[1]);
    await copilot.waitFor('confirm');
    copilot.enter('go');
    await answer(tmux, copilot, 'y');
    await copilot.waitFor('All done.');
    expect(existsSync(join(folder, 'out.txt'))).toBe(true);
    copilot.enter('/quit');
    await expect.poll(() => tmux.paneIds().length).toBe(1);
    expect(ran()).toBe('');
  });
});

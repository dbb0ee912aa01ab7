import { execFileSync, spawnSync } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { inTerminal } from '../../support/attached-client.js';
import { testHome } from '../../support/home.js';
import { missing, SHELLS, which } from '../../support/programs.js';
import { install, QUIET_FISH } from './stage.js';

const FILES = {
  '.bashrc': 'export MINE=from-rc',
  '.zshenv': 'ZDOTDIR=~/zsh',
  'zsh/.zshrc': 'export MINE=from-rc',
  '.config/fish/config.fish': 'set -x MINE from-rc',
  ...QUIET_FISH,
};

/** Runs `open` in a terminal with no tmux. The default server is the test's own, by TMUX_TMPDIR. */
async function openOutside({ shell = 'sh', config = '', ...size } = {}) {
  const { home, env: homeEnv } = testHome({ ...FILES, '.tmux.conf': `set -g assume-paste-time 0\n${config}` });
  const env = { ...homeEnv, SHELL: which(shell), TOKEN: 'outer', HISTFILE: '/dev/null' };
  const run = (...args) => execFileSync('tmux', args, { env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  const words = [process.execPath, install().program, 'open', 'first question'];
  // The last output of a process that exits can be lost, so the shell stays.
  const command = ['sh', '-c', '"$@"; echo "status $?"; read _', 'sh', ...words];
  const terminal = await inTerminal(command, { env, cwd: home, ...size });
  onTestFinished(() => void spawnSync('tmux', ['kill-server'], { env }));
  const shows = (pane, text) => expect.poll(() => run('capture-pane', '-pJ', '-t', pane)).toContain(text);
  const isIn = (pane) => expect.poll(() => run('list-clients', '-F', '#{pane_id}')).toBe(pane);
  return { home, run, terminal, shows, isIn };
}

describe.skipIf(missing('tmux'))('outside tmux', () => {
  for (const shell of SHELLS) {
    test.skipIf(missing(shell))(`starts ${shell} with the user's files, the hooks and the key`, async () => {
      const { home, terminal, shows, isIn } = await openOutside({ shell });
      await shows('%1', 'asked "first question"');
      await shows('%1', 'with token outer.');
      terminal.pressKey();
      await isIn('%0');
      terminal.type('ai $MINE $PWD (env | grep -ci _panemate)\r'.replace('(', shell === 'fish' ? '(' : '$('));
      await shows('%1', `asked "from-rc ${home} 0"`);
      terminal.type('quit\r');
      await isIn('%0');
      terminal.type('exit\r');
      await expect.poll(terminal.printed).toContain('status 0');
    });
  }

  test('leaves a key of the same letter alone', async () => {
    const { run, shows } = await openOutside({ config: 'bind a send-prefix' });
    await shows('%1', 'asked');
    expect(run('list-keys', '-T', 'prefix')).toMatch(/ prefix +a +send-prefix$/m);
  });

  test('refuses a terminal that is too small before it starts tmux', async () => {
    const { run, terminal } = await openOutside({ columns: 50, rows: 8 });
    await expect.poll(terminal.printed).toMatch(/no room.*status 1/s);
    expect(() => run('has-session')).toThrow();
  });
});

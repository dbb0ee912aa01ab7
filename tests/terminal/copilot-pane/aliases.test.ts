import { describe, expect, test } from 'vitest';
import { missing, SHELLS } from '../../support/programs.js';
import { install, stage } from './stage.js';

const TAKEN = {
  bash: "set -u; alias ai='echo my ai'; fix() { echo my fix; }",
  zsh: "set -u; alias ai='echo my ai'; fix() { echo my fix; }",
  fish: "abbr ai 'echo my ai'; function fix; echo my fix; end",
};

for (const shell of SHELLS) {
  function start(before = '') {
    const app = install();
    return stage({ app, shell, rc: [before, app.loadingLine(shell), app.loadingLine(shell)].join('\n') });
  }

  describe.skipIf(missing('tmux', shell))(shell, () => {
    test("`ai QUESTION` opens the copilot with the shell's exports", async () => {
      const tmux = await start();
      tmux.first.enter('export TOKEN=exported; ai --why did "that; fail"');
      const copilot = await tmux.copilot();
      expect(copilot.history()).toContain('with token exported.');
      expect(copilot.history()).toContain('asked "--why did that; fail"');
    });

    // fish 3 expands `?` before any function can see it.
    test('a question may end in a question mark', async () => {
      const tmux = await start();
      tmux.first.enter(shell === 'fish' ? 'ai why is that\\?' : 'ai why is that?');
      await (await tmux.copilot()).waitFor('asked "why is that?"');
    });

    test('bare `ai` reads a raw line', async () => {
      const tmux = await start();
      const question = `what's "$HOME" * in C:\\new; #{pane_id} !! (really)?`;
      tmux.first.enter('ai');
      await tmux.first.waitFor('ai>');
      tmux.first.enter(question);
      await (await tmux.copilot()).waitFor(`asked ${JSON.stringify(question)}`);
    });

    test('at that prompt Ctrl-C opens nothing, and Enter only opens', async () => {
      const tmux = await start();
      tmux.first.enter('ai');
      await tmux.first.waitFor('ai>');
      tmux.first.press('C-c');
      await tmux.first.waitFor(/ready\$\s*$/);
      expect(tmux.paneIds()).toHaveLength(1);
      tmux.first.enter('ai');
      await tmux.first.waitFor(/ai>\s*$/);
      tmux.first.enter('');
      expect((await tmux.copilot()).history()).not.toContain('asked');
    });

    test('piped input, or no tmux, goes to `ask`', async () => {
      const { first } = await start();
      first.enter('echo log | ai what broke; echo log | ai; fix --print; TMUX= ai outside');
      await first.waitFor('"outside"]');
      expect(first.history().match(/cli \[.*\]/g)).toEqual([
        'cli ["ask","--","what broke"]',
        'cli ["ask","--",""]',
        `cli ["fix","--from","${shell}","--print"]`,
        'cli ["ask","--","outside"]',
      ]);
    });

    test('names that are taken stay as they are', async () => {
      const { first } = await start(TAKEN[shell]);
      first.enter('ai one; fix');
      await first.waitFor(/^my ai one\s*\nmy fix/m);
    });
  });
}

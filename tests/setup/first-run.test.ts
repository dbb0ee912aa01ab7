import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { missing, ROOT } from '../support/programs.js';
import { programFolder } from '../support/setup.js';
import { startTmux } from '../support/tmux.js';

const FIRST_RUN = `
  const { firstRun } = await import(${JSON.stringify(join(ROOT, 'dist/first-run.js'))});
  process.exitCode = await firstRun([], process.env, false);`;

/** A machine with Homebrew and no tmux. Set-up starts once a line has been typed. */
function offerInTerminal(typedAhead = '') {
  const path = programFolder({ brew: 'touch "$HOME/brewed"' });
  const script = 'read -r _; PATH=$1 "$2" first-run.mjs; echo "status $?"; exec cat';
  const { home, first: pane } = startTmux({
    command: ['sh', '-c', script, 'sh', path, process.execPath],
    files: { 'first-run.mjs': FIRST_RUN },
  });
  pane.type(`\r${typedAhead}`);
  return { pane, hasBrewed: () => existsSync(join(home, 'brewed')) };
}

describe.skipIf(missing('tmux'))('an offer at a terminal', () => {
  test.for([
    { answer: 'Enter', keys: ['Enter'], status: 1, brews: true },
    { answer: 'n', keys: ['n', 'Enter'], status: 1, brews: false },
    { answer: 'Ctrl-C', keys: ['C-c'], status: 130, brews: false },
    { answer: 'n, after Enter was typed ahead', typedAhead: '\r\r', keys: ['n', 'Enter'], status: 1, brews: false },
  ])('answered with $answer', async ({ typedAhead, keys, status, brews }) => {
    const { pane, hasBrewed } = offerInTerminal(typedAhead);
    await pane.waitFor('with Homebrew? [Y/n]');
    pane.press(...keys);
    await pane.waitFor(`status ${status}\n`);
    expect(hasBrewed()).toBe(brews);
  });
});

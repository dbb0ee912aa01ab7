import { basename } from 'node:path';
import { expect } from 'vitest';
import { PANEMATE } from './programs.js';
import { scriptedOllama } from './scripted-ollama.js';
import { startShell } from './shells.js';

const LOAD = {
  bash: `eval "$('${process.execPath}' '${PANEMATE}' init bash)"`,
  zsh: `eval "$('${process.execPath}' '${PANEMATE}' init zsh)"`,
  fish: `'${process.execPath}' '${PANEMATE}' init fish | source`,
};

/**
 * A shell in tmux that is set up as a user's, and a scripted Ollama that only that shell's exports name.
 * `open` types a line there and resolves to the copilot's pane.
 */
export async function shellWithCopilot(program, replies, { server, rc = '', ...options } = {}) {
  const ollama = await scriptedOllama(replies, server);
  const lines = `export OLLAMA_HOST=${ollama.url}\n${rc}`;
  const tmux = await startShell(program, { ...options, hooks: false, rc: lines, rcAfter: LOAD[basename(program)] });

  async function open(line = `'${process.execPath}' '${PANEMATE}'`) {
    const before = tmux.paneIds();
    tmux.first.enter(line);
    await expect.poll(() => tmux.paneIds().length).toBeGreaterThan(before.length);
    const pane = tmux.pane(tmux.paneIds().find((id) => !before.includes(id)));
    await pane.waitFor('confirm');
    return { ...pane, answer: (keys, keyLine) => answer(pane, keys, keyLine) };
  }
  return { ...tmux, shell: tmux.first, ollama, open };
}

/** Waits for a card, and gives it the focus by Tab so as not to depend on the keyboard's quiet time. */
async function answer(pane, keys, keyLine = '[n] no') {
  await expect.poll(pane.screen).toContain(keyLine);
  pane.press('Tab');
  pane.type(keys);
}

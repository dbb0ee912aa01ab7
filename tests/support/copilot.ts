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
export async function shellWithCopilot(program, replies, { server, rc = '', rcAfter = '', ...options } = {}) {
  const ollama = await scriptedOllama(replies, server);
  const lines = `export OLLAMA_HOST=${ollama.url}\n${rc}`;
  const after = `${LOAD[basename(program)]}\n${rcAfter}`;
  const tmux = await startShell(program, { ...options, hooks: false, rc: lines, rcAfter: after });

  async function open(line = `'${process.execPath}' '${PANEMATE}'`) {
    const before = tmux.paneIds();
    tmux.first.enter(line);
    await expect.poll(() => tmux.paneIds().length).toBeGreaterThan(before.length);
    const pane = tmux.pane(tmux.paneIds().find((id) => !before.includes(id)));
    await pane.waitFor('confirm');
    return { ...pane, answer: (keys) => answer(tmux, pane, keys) };
  }
  return { ...tmux, shell: tmux.first, ollama, open };
}

/** A card's key line is one dim run of text until the card has the keyboard. */
export async function answer(tmux, pane, keys) {
  const styled = () => tmux.run('capture-pane', '-p', '-e', '-t', pane.id);
  const hasKeys = () => pane.screen().includes('[n] no') && /\[n\]\p{Cc}/u.test(styled());
  await expect.poll(hasKeys).toBe(true);
  pane.type(withEnter(keys));
}

/** A letter alone would answer only after its pause. */
export const withEnter = (keys) => keys.replace(/^[a-z]$/, '$&\r');

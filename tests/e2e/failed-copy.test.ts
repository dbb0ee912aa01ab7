import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answer, shellWithCopilot } from '../support/copilot.js';
import { missing, PANEMATE } from '../support/programs.js';
import { proposes, says } from '../support/scripted-ollama.js';

test.skipIf(missing('tmux', 'bash'))('a command whose undo copy finds no room waits for a new answer', async () => {
  const files = { 'big.log': 'x'.repeat(2_000_000) };
  const tmux = await shellWithCopilot('bash', [proposes('rm big.log'), says('It is gone.')], { files });
  // A limit on the size of its files fills the copilot's disk, and needs no root.
  const drive = `'${process.execPath}' '${PANEMATE}' drive --target ${tmux.shell.id}`;
  const limited = `ulimit -f 1000; OLLAMA_HOST=${tmux.ollama.url} exec ${drive}`;
  const copilot = tmux.pane(tmux.run('split-window', '-hPF', '#{pane_id}', 'bash', '-c', limited));
  await copilot.waitFor('confirm');
  copilot.enter('free some space');
  await copilot.waitFor('can be undone');

  await answer(tmux, copilot, 'y');
  await copilot.waitFor(/No undo copy could be made: EFBIG: file too large, copying[\s\S]*\[u\]/);
  expect(existsSync(join(tmux.home, 'big.log'))).toBe(true);
  expect(tmux.ollama.requests).toHaveLength(1);

  await answer(tmux, copilot, 'u');
  await copilot.waitFor('It is gone.');
  expect(existsSync(join(tmux.home, 'big.log'))).toBe(false);
});

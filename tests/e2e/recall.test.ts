import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startPanemate } from '../support/cli.js';
import { shellWithCopilot } from '../support/copilot.js';
import { missing } from '../support/programs.js';
import { says } from '../support/scripted-ollama.js';

const SMALL = { columns: 80, rows: 24 };
const TYPED = '.local/state/panemate/typed.jsonl';

async function quit(pane, paneIds) {
  pane.enter('/quit');
  await expect.poll(paneIds).toHaveLength(1);
}

describe.skipIf(missing('tmux'))('what was typed in the pane', () => {
  test('lasts across a restart with no secret, and goes with its conversation', async () => {
    const { open, paneIds, home, env } = await shellWithCopilot('bash', [says('One.'), says('Two.')], SMALL);
    const first = await open();
    for (const [line, reply] of [
      ['why is nginx slow', 'One.'],
      ['the password is hunter2x9', 'Two.'],
      ['/connect gemini plainkey', 'Nothing was'],
      ['/mode plan', 'Mode plan'],
    ]) {
      first.enter(line);
      await first.waitFor(reply);
    }
    await quit(first, paneIds);
    expect(readFileSync(join(home, TYPED), 'utf8')).not.toMatch(/hunter2|plainkey/);
    expect(statSync(join(home, TYPED)).mode & 0o777).toBe(0o600);

    const second = await open();
    second.press('Up');
    await second.waitFor('› /mode plan');
    second.press('C-u', 'C-r');
    await second.waitFor(/1 of 3[\s\S]*the password is REDACTED_/);
    second.type('SLOW why');
    await second.waitFor('1 of 1');
    second.press('Enter');
    await second.waitFor(/─\n › why is nginx slow/);
    second.press('C-u');
    await quit(second, paneIds);
    await startPanemate(['chats', 'delete', '--all'], { env, cwd: home }).ended;
    expect(existsSync(join(home, TYPED))).toBe(false);
  });

  test('is not kept where conversations are not', async () => {
    const files = { '.config/panemate/config.toml': 'save_conversations = false' };
    const { open, paneIds, home } = await shellWithCopilot('bash', [says('One.')], { files });
    const pane = await open();
    pane.enter('why is nginx slow');
    await pane.waitFor('One.');
    await quit(pane, paneIds);
    expect(existsSync(join(home, TYPED))).toBe(false);
  });
});

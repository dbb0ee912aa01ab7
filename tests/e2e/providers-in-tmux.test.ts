import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shellWithCopilot } from '../support/copilot.js';
import { missing, PANEMATE } from '../support/programs.js';
import { scriptedGemini } from '../support/scripted-gemini.js';
import { says } from '../support/scripted-ollama.js';
import { fails, KEY } from '../support/scripted-service.js';

const SECRETS = '.config/panemate/secrets.json';

describe.skipIf(missing('tmux', 'bash'))('in tmux', () => {
  test('connect shows nothing of what is typed, and Ctrl-C saves nothing', async () => {
    const { shell, home } = await shellWithCopilot('bash', []);
    const connect = (provider) =>
      shell.enter(`'${process.execPath}' '${PANEMATE}' connect ${provider}; echo "status $?"`);
    connect('openai');
    await shell.waitFor('Key for OpenAI');
    shell.type(`${KEY}\x03`);
    await shell.waitFor('status 130');
    expect(existsSync(join(home, SECRETS))).toBe(false);
    connect('gemini');
    await shell.waitFor('Key for Gemini');
    shell.enter(`${KEY}x\x7f`);
    await shell.waitFor('status 0');
    expect(JSON.parse(readFileSync(join(home, SECRETS), 'utf8'))).toEqual({ version: 1, GEMINI_API_KEY: KEY });
    expect(shell.history()).not.toContain(KEY);
  });

  test('/connect and /model take a conversation to the cloud, through a card and a countdown', async () => {
    const gemini = await scriptedGemini([says('Cloud words.'), fails(429, 'Slow down.', { 'retry-after': '55' })]);
    const rc = `export GOOGLE_GEMINI_BASE_URL=${gemini.url}`;
    const pane = await (await shellWithCopilot('bash', [says('Local words.')], { rc })).open();
    pane.enter('first question');
    await pane.waitFor('Local words.');
    pane.enter('/connect gemini');
    await pane.waitFor('Key for Gemini');
    pane.enter(KEY);
    await pane.waitFor('Saved the key');
    pane.enter('/model gemini');
    await pane.waitFor('[y] send');
    expect(gemini.hits).toEqual([]);
    await pane.answer('y');
    await pane.waitFor('Now talking to gemini-flash-latest');
    pane.enter('second question');
    await pane.waitFor('Cloud words.');
    expect(JSON.stringify(gemini.requests[0])).toMatch(/first question.*Local words.*second question/);
    pane.enter('/models');
    await pane.waitFor('* gemini gemini-flash-latest');
    pane.enter('third question');
    await pane.waitFor(/Gemini is limiting requests[\s\S]*trying again in/);
    expect(pane.history()).not.toContain(KEY);
  });
});

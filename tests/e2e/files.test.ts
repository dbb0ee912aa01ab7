import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lastMessage } from '../support/cli.js';
import { shellWithCopilot } from '../support/copilot.js';
import { writeFiles } from '../support/home.js';
import { calls, says } from '../support/scripted-ollama.js';

test('a mentioned file is completed, edited from a diff in the folder of the shell, and put back', async () => {
  const before = '{\r\n  "name": "site",\r\n  "port": 8080\r\n}\r\n';
  const edit = { path: 'app.json', old_text: '"port":8080', new_text: '"port": 3000,' };
  const { home, shell, ollama, open } = await shellWithCopilot('bash', [calls('edit_file', edit), says('Changed.')]);
  writeFiles(home, { 'site/app.json': before });
  const text = () => readFileSync(join(home, 'site/app.json'), 'utf8');
  shell.enter('cd site');
  const copilot = await open();

  copilot.type('change the port in @ap');
  await copilot.waitFor('app.json');
  copilot.press('Tab');
  await copilot.waitFor('@app.json');
  copilot.press('Enter');
  await copilot.waitFor('+  "port": 3000,\n');
  expect(lastMessage(ollama.requests[0])).toContain('"name": "site"');
  await copilot.answer('y');
  await copilot.waitFor('Changed.');
  expect(text()).toBe(before.replace('8080', '3000,'));
  expect(lastMessage(ollama.requests[1])).toMatch(/new syntax errors.*\nline 3: .*trailing comma/);

  copilot.enter('/undo');
  await expect.poll(text).toBe(before);
});

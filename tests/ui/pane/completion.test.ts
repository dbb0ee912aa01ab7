import { expect, test } from 'vitest';
import { completion } from '../../../src/ui/pane/completion.js';
import { paneWith } from './pane-with.js';

const DOWN = '\x1b[B';
const run = async (argument) => ({ text: `ran <${argument}>` });
const commands = [
  { name: 'model', argumentHint: 'NAME', summary: '', run, complete: () => ['qwen:1b', 'qwen:7b', 'llama'] },
];
const completePath = async (prefix) => (prefix.startsWith('src/') ? ['src/a.ts'] : ['src/', 'setup.py', 's\x1b[2J']);

async function listing(typed, item) {
  const pane = paneWith([], commands, { completePath });
  pane.press(...typed);
  await expect.poll(pane.screen).toContain(`→ ${item}`);
  return pane;
}

test.each([
  [['\t', '\r'], 'qwen:1b'],
  [[DOWN, '\r', '\r'], 'qwen:7b'],
  [['\r'], 'q'],
])('an argument after %j is %s', async (keys, argument) => {
  const { press, screen } = await listing('/model q', 'qwen:1b');
  expect(screen()).not.toContain('llama');
  press(...keys);
  await expect.poll(screen).toContain(`ran <${argument}>`);
});

test('a path is completed folder by folder', async () => {
  const { press, screen } = await listing('explain @s', 'src/');
  expect(screen()).not.toContain('2J');
  press('\t', '\t');
  await expect.poll(screen).toContain('@src/a.ts');
  expect(press('now\r')).toEqual([['send', 'explain @src/a.ts now']]);
});

test('an address is no path, and a failed listing offers nothing', async () => {
  const failing = () => Promise.reject(new Error('gone'));
  expect(await completion([], async () => ['src/']).getSuggestions(['me@s'], 0, 4)).toBeNull();
  expect(await completion([], failing).getSuggestions(['@s'], 0, 2)).toBeNull();
});

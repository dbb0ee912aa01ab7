import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../src/system/process-table.js';
import { installUnruly, startedIn } from '../features/language-servers/support.js';
import { shellWithCopilot } from '../support/copilot.js';
import { missing } from '../support/programs.js';
import { says } from '../support/scripted-ollama.js';

const FILES = {
  '.config/panemate/config.toml': 'language_server_wait = 60\n',
  'app/tsconfig.json': '{"compilerOptions": {"types": [], "lib": ["es5"]}}',
  'app/cart.ts': 'export function sumOf(price: number) {\n  return price;\n}\n',
  'app/main.ts': "import { sumOf } from './cart';\nsumOf(2);\n",
};

test.skipIf(missing('tmux'))("a server serves the shell's project, and ends with the pane", async () => {
  const models = [{ name: 'small:3b', show: { model_info: { 'general.parameter_count': 3e9 } } }];
  const replies = [says('```ts\nexport function sumOf(price: number, tax: number) {\n  return price + tax;\n}\n```')];
  const { open, shell, home, run } = await shellWithCopilot('bash', replies, { server: { models }, files: FILES });
  installUnruly(join(home, 'app'), 'works');
  shell.enter('cd app');
  const pane = await open();
  pane.enter('/trust');
  await pane.answer('y');
  await pane.waitFor('Language servers now');
  pane.enter('who calls sumOf?');
  await pane.waitFor('main.ts:2: sumOf(2);');
  pane.enter('in cart.ts, add a parameter tax to sumOf');
  await pane.answer('y');
  await pane.waitFor(/main\.ts:2: Expected 2 arguments.*But the code has new errors/s);
  expect(startedIn(home).filter(isRunning)).toHaveLength(1);
  run('kill-pane', '-t', pane.id);
  await expect.poll(() => startedIn(home).filter(isRunning)).toEqual([]);
});

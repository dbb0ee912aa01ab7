import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandLine } from '../support/cli.js';
import { says } from '../support/scripted-ollama.js';

test("Node's deprecation warnings do not reach the user", async () => {
  const files = { 'old.cjs': "process.nextTick(require('node:util').deprecate(() => {}, 'It is old.'));" };
  const { run, env, home } = await commandLine([says('Hello.')], { files });
  env.NODE_OPTIONS = `--require ${join(home, 'old.cjs')}`;
  expect(await run(['ask', 'hi'])).toMatchObject({ stdout: 'Hello.\n', stderr: '' });
});

import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { root } from '../../scripts/checkout.js';
import { guideFiles } from '../support/guide.js';
import { testHome } from '../support/home.js';

/** The guide's files, with the packages linked as its `npm install` links panemate. */
function guideFolder() {
  const { home, env } = testHome({ ...guideFiles(), 'package.json': '{"type": "module"}' });
  mkdirSync(join(home, 'node_modules'));
  symlinkSync(root, join(home, 'node_modules/panemate'));
  for (const name of ['vitest', 'zod']) symlinkSync(join(root, 'node_modules', name), join(home, 'node_modules', name));
  return (program, ...args) =>
    execa(process.execPath, [join(root, 'node_modules', program), ...args], { cwd: home, env, extendEnv: false });
}

test("the guide's own test passes", async () => {
  const { stdout } = await guideFolder()('vitest/vitest.mjs', 'run', '--reporter=json');
  expect(JSON.parse(stdout)).toMatchObject({ numTotalTests: 3, numPassedTests: 3 });
});

test("the guide's example has no type errors", async () => {
  const nodeTypes = ['--types', 'node', '--typeRoots', join(root, 'node_modules/@types')];
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', ...nodeTypes];
  expect((await guideFolder()('typescript/bin/tsc', ...options, 'free-port.ts')).stdout).toBe('');
});

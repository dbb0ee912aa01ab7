import { spawnSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { withWholePaths } from '../../src/terminal/pane/observe/processes.js';
import { ExportsFile, saveExports } from '../../src/terminal/subprocess/exports-file.js';
import { scratchFolder, testHome } from '../support/home.js';
import { missing, SHELLS } from '../support/programs.js';

test('a path that `ps` has split at a space is whole again', () => {
  const folder = `${scratchFolder({ 'Application Support/node': '', 'Application Support/a b.js': '' })}/Application Support`;
  const words = [`${folder}/node`, `${folder}/a b.js`, '/absent', 'open'];
  expect(withWholePaths(words.join(' ').split(' '))).toEqual(words);
});

test.skipIf(missing('perl', ...SHELLS)).each(SHELLS)('%s leaves its exports without `env -0`', (shell) => {
  const { home, env: usual } = testHome();
  const file = ExportsFile.create({ TMPDIR: home });
  onTestFinished(file.remove);
  const env = { ...usual, ODD: 'a=$b\n\\0 é' };
  spawnSync(shell, [...(shell === 'fish' ? ['--no-config'] : []), '-c', saveExports(file.path, 'darwin')], { env });
  expect(file.read({})).toMatchObject({ ODD: env.ODD });
});

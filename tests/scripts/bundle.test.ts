import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { refuseLateCommonJs } from '../../scripts/bundle.js';
import { scratchFolder } from '../support/home.js';

test('the build refuses an import() whose names the bundle would lack', async () => {
  const absWorkingDir = scratchFolder({
    'node_modules/old/index.js': 'exports.parse = () => 1;',
    'src/late.js': `export const late = () => import('old');`,
    'src/early.js': `export { parse } from 'old';`,
    'src/by-way-of.js': `export const late = () => import('./early.js');`,
  });
  const check = async (entry) => {
    const { metafile } = await build({
      absWorkingDir,
      entryPoints: [entry],
      bundle: true,
      metafile: true,
      write: false,
    });
    refuseLateCommonJs(metafile.inputs);
  };
  await expect(check('src/late.js')).rejects.toThrow(`src/late.js may not import('old')`);
  await expect(check('src/by-way-of.js')).resolves.toBeUndefined();
});

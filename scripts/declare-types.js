import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fail, root } from './checkout.js';

/** Writes the declarations of the package's exports into `dist/types` of `folder`. */
export function declareTypes(folder) {
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  const args = [tsc, '-p', 'tsconfig.types.json', '--outDir', join(folder, 'dist/types')];
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (status !== 0) fail('The type declarations could not be written. `npm run typecheck` tells why.');
}

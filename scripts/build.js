// The bundle and its type declarations.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fail, root } from './checkout.js';
import { buildOrExplain } from './load-bundle.js';

await buildOrExplain();
const tsc = join(root, 'node_modules/typescript/bin/tsc');
const { status } = spawnSync(process.execPath, [tsc, '-p', 'tsconfig.types.json'], {
  cwd: root,
  stdio: ['ignore', 2, 2],
});
if (status !== 0) fail('The type declarations could not be written. `npm run typecheck` tells why.');

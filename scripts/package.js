// `npm run package`: a tarball with the bundle and its type declarations, which builds nothing where it is installed.
import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePackages, requireSupportedNode, root } from './checkout.js';

requireSupportedNode();
ensurePackages();
rmSync(join(root, 'dist'), { recursive: true, force: true });
await import('./build.js');

const { UNPACKED } = await import('./bundle.js');
rmSync(UNPACKED.path);
const { status } = spawnSync('npm', ['pack', '--loglevel=warn', ...process.argv.slice(2)], {
  cwd: root,
  stdio: 'inherit',
});
writeFileSync(UNPACKED.path, UNPACKED.contents);
process.exitCode = status ?? 1;

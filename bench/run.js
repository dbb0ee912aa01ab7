// `npm run bench`: builds panemate and the benchmark, and runs the benchmark.
import { join } from 'node:path';
import { build } from 'esbuild';
import { removeNpmVariables, root } from '../scripts/checkout.js';
import { buildOrExplain } from '../scripts/load-bundle.js';

await buildOrExplain();
const outdir = join(root, 'dist');
const rigs = ['try-undo', 'try-rehearsal'].map((name) => [name, join(root, `bench/rig/${name}.ts`)]);
const entryPoints = { bench: join(root, 'bench/main.ts'), ...Object.fromEntries(rigs) };
await build({
  entryPoints,
  outdir,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  target: 'node20',
});
removeNpmVariables(process.env);
await import(join(outdir, 'bench.js'));

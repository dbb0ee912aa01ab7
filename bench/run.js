// `npm run bench`: builds panemate and the benchmark, and runs the benchmark.
import { join } from 'node:path';
import { build } from 'esbuild';
import { removeNpmVariables, root } from '../scripts/checkout.js';
import { buildOrExplain } from '../scripts/load-bundle.js';

await buildOrExplain();
const outfile = join(root, 'dist/bench.js');
const entryPoints = [join(root, 'bench/main.ts')];
await build({ entryPoints, outfile, bundle: true, packages: 'external', format: 'esm', platform: 'node' });
removeNpmVariables(process.env);
await import(outfile);

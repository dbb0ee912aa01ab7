// The web page's part of the bundle, which `panemate serve` reads from dist/.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './checkout.js';

const SOURCE = 'src/ui/page';

export function bundlePage({ absWorkingDir, outdir, metafile, write, logLevel }) {
  return build({
    absWorkingDir,
    outdir,
    metafile,
    write,
    logLevel,
    entryPoints: [
      { in: `${SOURCE}/main.tsx`, out: 'page' },
      { in: `${SOURCE}/index.html`, out: 'page-index' },
      { in: `${SOURCE}/styles/all.css`, out: 'page-style' },
      { in: `${SOURCE}/icon.svg`, out: 'page-icon' },
    ],
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome123', 'firefox128', 'safari17.5'],
    tsconfigRaw: { compilerOptions: JSON.parse(readFileSync(join(root, SOURCE, 'tsconfig.json'))).compilerOptions },
  });
}

import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './checkout.js';

const ENTRY_POINTS = {
  main: 'src/cli/main.ts',
  index: 'src/index.ts',
  testing: 'src/testing.ts',
  'first-run': 'src/setup/first-run.ts',
};

export async function bundle() {
  rmSync(join(root, 'dist'), { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: Object.fromEntries(Object.entries(ENTRY_POINTS).filter(([, path]) => existsSync(join(root, path)))),
    outdir: 'dist',
    bundle: true,
    // Each dynamic import becomes a chunk, so a command loads only what it uses.
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: ['node-pty', 'koffi', 'esbuild'],
    // esbuild ignores a tsconfig.json under node_modules, so one given here makes every build the same.
    tsconfigRaw: readFileSync(join(root, 'tsconfig.json'), 'utf8'),
    banner: {
      js: "import { createRequire as __require_from } from 'node:module'; const require = __require_from(import.meta.url);",
    },
    metafile: true,
    logLevel: 'warning',
  });
  writeFileSync(join(root, 'dist/THIRD-PARTY-NOTICES.txt'), licenceNotices(Object.keys(metafile.inputs)));
}

/** The licence of each package that has code in the bundle. */
function licenceNotices(inputs) {
  // A package that npm put beside panemate's own folder has no `node_modules` in its relative path.
  const packageOf = (path) => /^(?:.*node_modules\/|(?:\.\.\/)+)(?:@[^/]+\/)?[^/]+/.exec(path)?.[0];
  const notices = [...new Set(inputs.map(packageOf).filter(Boolean))].map((path) => {
    const folder = join(root, path);
    const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file
      ? readFileSync(join(folder, file), 'utf8').trim()
      : `By ${author?.name ?? author ?? 'its authors'}.`;
    return `${name} ${version} (${license})\n\n${text}\n`;
  });
  return notices.sort().join(`\n${'-'.repeat(80)}\n\n`);
}

import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { bundlePage } from './bundle-page.js';
import { bundleProgram, MAIN } from './bundle-program.js';
import { root } from './checkout.js';

const LIBRARY = { index: 'src/library.ts', testing: 'src/testing.ts', 'first-run': 'src/setup/first-run.ts' };

/** Programs and native code. The built package installs those that package.json names. */
export const EXTERNAL = [
  'node-pty',
  'koffi',
  'esbuild',
  '@napi-rs/xattr',
  'node-sqlite3-wasm',
  'playwright-core',
  'sharp',
];

const TAKEN_BY_DEFAULT = ['undici'];
const DIST = join(root, 'dist');
const OLD_CHUNK_MS = 7 * 24 * 60 * 60 * 1000;

/** Keeps the bundle out of what npm packs by itself, where it could be older than the sources beside it. */
const UNPACKED = { path: join(DIST, '.npmignore'), contents: '*\n' };

/** Resolves to the paths of this build's files. */
export async function bundle() {
  const options = {
    absWorkingDir: root,
    outdir: 'dist',
    bundle: true,
    // Each dynamic import becomes a chunk, so a command loads only what it uses.
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: EXTERNAL,
    alias: { 'when-exit': './src/system/when-exit.ts' },
    // esbuild ignores a tsconfig.json under node_modules, so one given here makes every build the same.
    tsconfigRaw: readFileSync(join(root, 'tsconfig.json'), 'utf8'),
    metafile: true,
    write: false,
    logLevel: 'warning',
  };
  const banner = {
    js: "import { createRequire as __require_from } from 'node:module'; const require = __require_from(import.meta.url);",
  };
  const parts = await Promise.all([
    build({ ...options, entryPoints: LIBRARY, banner }),
    bundleProgram(options),
    bundlePage(options),
  ]);
  refuseLateCommonJs(parts[1].metafile.inputs);
  const notices = {
    path: join(DIST, 'THIRD-PARTY-NOTICES.txt'),
    contents: licenceNotices(parts.flatMap(({ metafile }) => Object.keys(metafile.inputs))),
  };
  const files = [notices, ...parts.flatMap(({ outputFiles }) => outputFiles)];
  replaceDist([UNPACKED, ...files]);
  return files.map(({ path }) => path);
}

/** Bundled, such an import has only a `default`, though under vitest it has names too, so no test would tell. */
export function refuseLateCommonJs(inputs) {
  for (const [file, { imports }] of Object.entries(inputs).filter(([path]) => /^(?:src|tools)\//.test(path))) {
    for (const { kind, path, original } of imports) {
      if (kind === 'dynamic-import' && inputs[path]?.format === 'cjs' && !TAKEN_BY_DEFAULT.includes(original))
        throw new Error(`${file} may not import('${original}'), which is CommonJS. Import a file that imports it`);
    }
  }
}

/** Safe beside another build, and beside an open copilot, which may yet load the chunks of an older one. */
function replaceDist(files) {
  mkdirSync(DIST, { recursive: true });
  // The main file goes last: it is the sign of a whole build.
  const isMain = ({ path }) => path === MAIN;
  for (const { path, contents } of files.toSorted((a, b) => isMain(a) - isMain(b))) {
    writeFileSync(`${path}.${process.pid}`, contents);
    renameSync(`${path}.${process.pid}`, path);
  }
  for (const path of readdirSync(DIST).map((name) => join(DIST, name))) {
    const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (writtenAt < Date.now() - OLD_CHUNK_MS) rmSync(path, { recursive: true, force: true });
  }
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

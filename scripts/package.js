// Makes the built package: the bundle and its types, no sources, and as dependencies only what the bundle lacks.
// `npm pack` runs it with --replace, to put that in place of the sources that npm has packed. It cannot run before,
// as `prepack`: see load-bundle.js.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ensurePackages, requireSupportedNode, root } from './checkout.js';
import { declareTypes } from './declare-types.js';
import { buildOrExplain } from './load-bundle.js';

/** These load by `createRequire`, which the bundler cannot see. All of zod is for a user's tools and their types. */
const READ_FROM_DISK = ['iconv-lite', 'jschardet', 'zod'];
const SOURCES = ['dist', 'src', 'tools', 'scripts', 'tsconfig.json'];
const ALSO_SHIPPED = ['README.md', 'LICENSE', 'scripts/exports', 'scripts/load-bundle.js', 'scripts/import-url.cjs'];

const { npm_command, npm_config_dry_run, npm_config_pack_destination = '.', INIT_CWD = '.' } = process.env;
const options = { replace: { type: 'boolean' }, 'pack-destination': { type: 'string' } };
const { values: flags } = parseArgs({ options });
const destination = resolve(INIT_CWD, flags['pack-destination'] ?? npm_config_pack_destination);
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

if (flags.replace) {
  if (npm_command !== 'pack' || npm_config_dry_run) process.exit(0);
  // A failure must not leave the sources under the package's name.
  rmSync(join(destination, `${manifest.name}-${manifest.version}.tgz`));
}
requireSupportedNode();
ensurePackages();

const installed = [...(await import('./bundle.js')).EXTERNAL, ...READ_FROM_DISK];
const stage = mkdtempSync(join(tmpdir(), 'panemate-package-'));
process.on('exit', () => rmSync(stage, { recursive: true, force: true }));
const built = (await buildOrExplain()).map((path) => relative(root, path));
for (const path of [...built, ...ALSO_SHIPPED, ...manifest.files.filter((name) => !SOURCES.includes(name))]) {
  cpSync(join(root, path), join(stage, path), { recursive: true });
}
declareTypes(stage);
writeFileSync(join(stage, 'package.json'), `${JSON.stringify(builtManifest(manifest), null, 2)}\n`);

const { status } = spawnSync('npm', ['pack', '--loglevel=warn', '--pack-destination', destination], {
  cwd: stage,
  stdio: ['ignore', flags.replace ? 'ignore' : 1, 2],
});
process.exitCode = status ?? 1;

/** What is bundled stays declared, among the packages that it was built with. */
function builtManifest({ scripts, files, dependencies, devDependencies, ...rest }) {
  const only = (isInstalled) =>
    Object.fromEntries(Object.entries(dependencies).filter(([name]) => installed.includes(name) === isInstalled));
  return { ...rest, dependencies: only(true), devDependencies: { ...only(false), ...devDependencies } };
}

// What a fresh clone needs before anything else can run. It imports nothing that is not built into Node.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export function fail(message) {
  process.stderr.write(`${message}\n`);
  process.exit(1);
}

export function requireSupportedNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 20 || (major === 20 && minor >= 20)) return;
  fail(`panemate needs Node 20.20 or later, and this is ${process.version}. Get it from https://nodejs.org.`);
}

/** Runs `npm ci`, unless each package is there at its locked version. */
export function ensurePackages() {
  const { packages } = readJson('package-lock.json');
  const isMissing = ([path, { version, optional }]) =>
    path !== '' && !optional && readJson(join(path, 'package.json'))?.version !== version;
  if (!Object.entries(packages).some(isMissing)) return;
  process.stderr.write("Installing panemate's packages.\n");
  // The flags undo a NODE_ENV of production, and the --silent or --global of the npm command that runs this.
  const args = ['ci', '--include=dev', '--no-global', '--no-audit', '--no-fund', '--loglevel=error'];
  const { status } = spawnSync('npm', args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (status !== 0) fail(`\`npm ci\` failed in ${root}. Put right what it reports, and run this again.`);
}

export function isBuildStale() {
  const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = ['src', 'tools', 'scripts']
    .filter(changedAt)
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((path) => join(folder, path)));
  const builtAt = changedAt('dist/main.cjs');
  return [...sources, 'package.json', 'package-lock.json'].some((path) => changedAt(path) > builtAt);
}

/** Takes out what `npm run` added, which would reach the user's shell through tmux. nvm refuses to load with it. */
export function removeNpmVariables(environment) {
  for (const name of Object.keys(environment)) {
    if (/^(npm_|INIT_CWD$|NODE$|COLOR$)/.test(name)) delete environment[name];
  }
  const folders = (environment.PATH ?? '').split(delimiter);
  // npm puts its folders first, and the last of them is node-gyp's.
  const firstOwn = folders.findIndex((folder) => folder.endsWith('node-gyp-bin')) + 1;
  environment.PATH = folders.slice(firstOwn).join(delimiter);
}

function readJson(path) {
  try {
    return JSON.parse(readFileSync(join(root, path), 'utf8'));
  } catch {
    return undefined;
  }
}

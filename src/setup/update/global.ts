import { cpSync, existsSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../core/failure.js';
import { expectToStart, inTrialFolder, REOPEN, requireWritable, step, UNCHANGED, type Update } from './steps.js';

/** scripts/note-origin.js writes it on the first use. */
const ORIGIN = 'dist/origin';
const GIT_URL = /^(?:git\+\w+:\/\/|git:\/\/|github:|gitlab:|bitbucket:)/;
const PTY = 'node_modules/node-pty';
const ONE_BUILD_MS = 60_000;

/** Installs the git URL into a prefix of its own, and swaps the two folders. Resolves to the report. */
export function updateGlobal(job: Update, from: string | undefined): Promise<string> {
  const { root, say } = job;
  const url = checkedUrl(from ?? textOf(join(root, ORIGIN)));
  requireWritable(dirname(root), root);
  return inTrialFolder(dirname(root), async (trial) => {
    say(`Installing ${url} beside the old version.`);
    const install = [
      'npm',
      'install',
      '--global',
      '--prefix',
      trial,
      '--no-audit',
      '--no-fund',
      '--loglevel=error',
      url,
    ];
    // npm 12 takes no git URL without it.
    const environment = { npm_config_allow_git: 'root', ...job.environment };
    await step(job, `npm could not install ${url}`, install, { environment, cwd: trial });
    const next = join(trial, 'lib/node_modules/panemate');
    if (!existsSync(next)) throw new Failure('failed', `The package at ${url} is not panemate. ${UNCHANGED}`);
    const version = await expectToStart(job, next);
    job.signal.throwIfAborted();
    if (isSame(next, root)) {
      writeFileSync(join(root, ORIGIN), url);
      return `panemate is up to date with ${url}.`;
    }
    writeFileSync(join(next, ORIGIN), url);
    carryOver(root, next);
    renameSync(root, join(trial, 'old'));
    try {
      renameSync(next, root);
    } catch (error) {
      renameSync(join(trial, 'old'), root);
      throw error;
    }
    return `Updated to ${version}. ${REOPEN}`;
  });
}

function checkedUrl(url: string | undefined): string {
  if (url === undefined) {
    throw new Failure('failed', 'This install came from a tarball, or npm kept no record of its git URL.', {
      cure: 'Run `npm install -g` on a newer tarball, or `panemate update --from git+URL`.',
    });
  }
  // npm would take anything else for a name in its registry, where panemate is not.
  if (!GIT_URL.test(url)) {
    throw new Failure('usage', `--from takes a URL such as git+https://HOST/PATH or git+file:///PATH, not "${url}".`);
  }
  if (/^[^/]*\/\/[^/]*:[^/]*@/.test(url)) {
    throw new Failure('usage', "The URL is stored, so it may hold no password. Give that to git's credential helper.");
  }
  return url;
}

const textOf = (path: string): string | undefined => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);

/** Whether the two have the same files, but for their packages and what they built. */
function isSame(one: string, other: string): boolean {
  const contentsOf = (path: string): unknown =>
    statSync(path).isDirectory()
      ? readdirSync(path)
          .filter((name) => name !== 'node_modules' && name !== 'dist')
          .sort()
          .map((name) => [name, contentsOf(join(path, name))])
      : readFileSync(path);
  return isDeepStrictEqual(contentsOf(one), contentsOf(other));
}

function carryOver(old: string, next: string): void {
  const keep = (path: string): void =>
    cpSync(join(old, path), join(next, path), { recursive: true, force: false, preserveTimestamps: true });
  // An open copilot may yet load the chunks of the build that it started with.
  const writtenAt = (name: string): number => statSync(join(old, 'dist', name)).mtimeMs;
  for (const name of readdirSync(join(old, 'dist'))) {
    if (name.endsWith('.cjs') && writtenAt(name) > writtenAt('main.cjs') - ONE_BUILD_MS) keep(`dist/${name}`);
  }
  // The install script that compiled it may have been allowed only that once.
  const isSamePty = textOf(join(old, PTY, 'package.json')) === textOf(join(next, PTY, 'package.json'));
  if (isSamePty && existsSync(join(old, PTY, 'build')) && !existsSync(join(next, PTY, 'build'))) keep(`${PTY}/build`);
}

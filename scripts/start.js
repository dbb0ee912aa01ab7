// `npm start [-- [--yes] ARGUMENTS]`: installs, builds, offers what the machine lacks, and runs panemate.
import { join } from 'node:path';
import { ensurePackages, isBuildStale, removeNpmVariables, requireSupportedNode, root } from './checkout.js';
import { buildOrExplain } from './load-bundle.js';

requireSupportedNode();
ensurePackages();
if (isBuildStale()) await buildOrExplain();

// After a command's name, --yes is that command's own flag.
const acceptsAll = ['--yes', '-y'].includes(process.argv[2]);
const args = process.argv.slice(acceptsAll ? 3 : 2);

// npm runs a script in the package's folder, wherever the user was.
process.chdir(process.env.INIT_CWD ?? '.');
process.env.PWD = process.cwd();
removeNpmVariables(process.env);

const { firstRun } = await import('../dist/first-run.js');
process.exitCode = await firstRun(args, process.env, acceptsAll);

const hasNowhereToOpen = args.length === 0 && !process.stdin.isTTY && !process.env.TMUX;
if (process.exitCode === 0 && hasNowhereToOpen) {
  process.stderr.write('panemate is ready. Run `npm start` in a terminal to open it.\n');
} else if (process.exitCode === 0) {
  process.argv = [process.argv[0], join(root, 'bin/panemate.js'), ...args];
  await import('../bin/panemate.js');
}

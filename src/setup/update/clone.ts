import { cpSync, existsSync, lstatSync, readdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../core/failure.js';
import { nulSeparated } from '../../system/git.js';
import type { RunOptions } from '../../system/run.js';
import { expectToStart, inTrialFolder, REOPEN, requireWritable, step, type Update } from './steps.js';

/** Moves the clone forward to its branch's upstream. It never stashes, resets or merges. Resolves to the report. */
export async function updateClone(given: Update): Promise<string> {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, ...environment } = given.environment;
  const job = { ...given, environment };
  const { root, say } = job;
  const git = (args: string[], options?: Partial<RunOptions>): Promise<string> =>
    step(job, `\`git ${args[0]}\` failed in ${root}`, ['git', ...args], options);
  const byHand = `In ${root}, run \`git pull --rebase --autostash\` and then \`npm start\`.`;

  requireWritable(root, join(root, 'dist'), join(root, 'node_modules'));
  const branch = (await git(['rev-parse', '--symbolic-full-name', 'HEAD'])).trim();
  const upstream = (await git(['for-each-ref', '--format=%(upstream:short)', branch])).trim();
  if (!upstream) {
    const cure = 'Switch to one that does, as with `git switch main`, or use `git branch --set-upstream-to`.';
    throw new Failure('failed', `The clone in ${root} is on no branch that follows a remote one.`, { cure });
  }
  say(`Fetching ${upstream}.`);
  await git(['fetch', '--quiet']);
  const target = (await git(['rev-parse', '@{upstream}'])).trim();
  const counts = await git(['rev-list', '--left-right', '--count', `HEAD...${target}`]);
  const [own = 0, news = 0] = counts.split('\t').map(Number);
  if (news === 0) return `panemate is up to date with ${upstream}.`;
  if (own > 0) throw new Failure('failed', `The clone has commits that ${upstream} lacks.`, { cure: byHand });

  const changed = async (...args: string[]): Promise<string[]> =>
    nulSeparated(await git(['diff', '--name-only', '-z', '--no-renames', ...args, '--']));
  const edited = await changed('HEAD');
  const inTheWay = [
    ...(await changed('HEAD', target)).filter((path) => edited.includes(path)),
    ...(await changed('--diff-filter=A', 'HEAD', target)).filter((path) => isFile(join(root, path))),
  ];
  if (inTheWay.length > 0) {
    const problem = `The update would overwrite your own ${[...new Set(inTheWay)].join(', ')}, so nothing was changed.`;
    throw new Failure('failed', problem, { cure: byHand });
  }

  return inTrialFolder(join(root, 'dist'), async (trial) => {
    const next = join(trial, 'next');
    const ownIndex = { environment: { ...environment, GIT_INDEX_FILE: join(trial, 'index') } };
    await git(['read-tree', target], ownIndex);
    await git(['checkout-index', '--all', `--prefix=${next}/`], ownIndex);
    const added = nulSeparated(await git(['ls-files', '-z', '--others', '--exclude-standard', 'src', 'tools']));
    for (const path of [...edited, ...added]) {
      rmSync(join(next, path), { recursive: true, force: true });
      if (existsSync(join(root, path))) cpSync(join(root, path), join(next, path), { recursive: true });
    }
    say('Building the new version beside the old one.');
    await step(job, 'The new version could not be built', ['npm', 'run', '--silent', 'bundle'], { cwd: next });
    const version = await expectToStart(job, next);

    job.signal.throwIfAborted();
    // Out of reach of Ctrl-C from here on. git itself refuses to overwrite what was edited meanwhile.
    const merge = ['merge', '--ff-only', '--quiet', '--no-autostash', '--no-overwrite-ignore', target];
    await git(merge, { detached: true, signal: undefined });
    moveBuild(next, root, join(trial, 'old-packages'));
    const kept = edited.length > 0 ? ' Your edits are kept.' : '';
    return `Updated to ${version} (${target.slice(0, 7)}): ${news} new commit${news === 1 ? '' : 's'}.${kept} ${REOPEN}`;
  });
}

const isFile = (path: string): boolean => existsSync(path) && !lstatSync(path).isDirectory();

/** The old bundle's chunks stay, since an open copilot may yet load them. */
function moveBuild(next: string, root: string, aside: string): void {
  if (existsSync(join(next, 'node_modules'))) {
    if (existsSync(join(root, 'node_modules'))) renameSync(join(root, 'node_modules'), aside);
    renameSync(join(next, 'node_modules'), join(root, 'node_modules'));
  }
  const entries = readdirSync(join(next, 'dist'), { withFileTypes: true });
  for (const entry of entries.toSorted((a, b) => Number(a.name === 'main.cjs') - Number(b.name === 'main.cjs'))) {
    if (entry.isDirectory()) rmSync(join(root, 'dist', entry.name), { recursive: true, force: true });
    renameSync(join(next, 'dist', entry.name), join(root, 'dist', entry.name));
  }
  // Or `npm start` would find it older than the sources that git has just written.
  utimesSync(join(root, 'dist/main.cjs'), new Date(), new Date());
}

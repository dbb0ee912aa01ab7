import { basename, resolve } from 'node:path';
import { type Call, followed, knownFlags, pathsIn, single } from '../call.js';
import { DEPENDS, Unknowable, UnknownProgram } from '../disk.js';
import { onlyReads } from '../programs/only-reads.js';
import { mv } from '../programs/transfer.js';
import { checkout, reset, restore } from './checkout.js';
import { Repository } from './repository.js';
import { requireUnchanged, rewrite, saveUntracked } from './work-tree.js';

type Subcommand = (call: Call, repository: Repository) => void | Promise<void>;

const SUBCOMMANDS = new Map<string, Subcommand>(
  Object.entries<Subcommand>({
    ...{ reset, restore, clean, stash, add, commit, branch, rm: remove, mv: move },
    checkout: (call, repository) => checkout(call, repository, false),
    switch: (call, repository) => checkout(call, repository, true),
  }),
);

export async function gitEffects(call: Call): Promise<void> {
  const [first, ...args] = call.args;
  const name = single(first);
  if (name === '--no-pager' || name === '-P') return gitEffects({ ...call, args });
  if (name === '-C') return gitEffects({ ...call, args: args.slice(1), cwd: followed(call, single(args[0])) });
  const subcommand = SUBCOMMANDS.get(name);
  // A fetch changes what a later `origin/main` means.
  if (name !== 'fetch' && (await onlyReads(call))) return;
  if (!subcommand) throw new UnknownProgram(`git ${name}`.trim());
  await subcommand({ ...call, program: `git ${name}`, args, isBsd: false }, await Repository.open(call));
}

async function clean(call: Call, repository: Repository): Promise<void> {
  const read = knownFlags(call, { values: '-e --exclude', switches: '-f -d -x -X -q -n --force --quiet --dry-run' });
  const { plan } = call;
  if (read.has('-n --dry-run')) return;
  requireUnchanged(repository, true);
  if (plan.targets.some(({ path }) => basename(path) === '.gitignore') && !read.has('-x'))
    throw new Unknowable(DEPENDS);
  const pathspecs = pathsIn(read.operands);
  const excluded = pathsIn(read.valuesOf('-e --exclude'));
  if (excluded.some((pattern) => pattern.startsWith('!'))) throw new Unknowable('its -e pattern lifts an ignore rule');
  const going = await saveUntracked(repository, {
    pathspecs,
    excluded,
    ignored: read.has('-X') ? 'only' : read.has('-x') ? 'too' : 'kept',
    entersFolders: read.has('-d') || pathspecs.length > 0,
    takesRepositories: read.flags.filter(({ name }) => name === '-f' || name === '--force').length > 1,
  });
  for (const path of going) plan.delete(resolve(path), true);
  plan.progress = 'tidied';
}

async function remove(call: Call, repository: Repository): Promise<void> {
  const read = knownFlags(call, { switches: '-r -f -q --force --quiet --cached --ignore-unmatch' });
  const pathspecs = pathsIn(read.operands);
  if (read.has('--cached') || pathspecs.length === 0) return repository.saveState();
  requireUnchanged(repository);
  refuseSubmodules(repository);
  const paths = await repository.paths('ls-files', '-z', '--full-name', '--', ...pathspecs);
  repository.saveState();
  repository.saveFiles(paths);
  for (const path of paths) call.plan.delete(path, false);
}

async function move(call: Call, repository: Repository): Promise<void> {
  knownFlags(call, { switches: '-f -v --force --verbose' });
  refuseSubmodules(repository);
  repository.saveState();
  await mv(call);
}

/** The entry that it makes stays in the list of stashes. */
async function stash(call: Call, repository: Repository): Promise<void> {
  const read = knownFlags(call, { values: '-m --message', switches: '-q -u --quiet --include-untracked' });
  const [action = 'push', ...pathspecs] = pathsIn(read.operands);
  if (action !== 'push') throw new UnknownProgram(`git stash ${action}`);
  requireUnchanged(repository);
  repository.saveState();
  await rewrite(repository, { source: 'HEAD', pathspecs, discards: 'nothing' });
  if (read.has('-u --include-untracked')) {
    const everything = pathspecs.length > 0 ? pathspecs : [':/'];
    const cleaning = { pathspecs: everything, excluded: [], entersFolders: true, takesRepositories: false };
    await saveUntracked(repository, { ...cleaning, ignored: 'kept' });
  }
  call.plan.remark('moves uncommitted changes to a stash');
  call.plan.isFilesOnly = true;
}

function add(call: Call, repository: Repository): void {
  knownFlags(call, { switches: '-A -u -f -v -N --all --update --force --verbose --intent-to-add' });
  repository.saveState();
}

function commit(call: Call, repository: Repository): void {
  const read = knownFlags(call, {
    values: '-m -F --message --file --author --date',
    switches: '-a -q -s -n --all --quiet --signoff --no-verify --amend --no-edit --allow-empty',
  });
  if (!read.has('-m -F --message --file --no-edit')) throw new Unknowable('it opens an editor');
  const checks = read.has('-n --no-verify') ? [] : ['pre-commit', 'commit-msg'];
  repository.saveState(...checks, 'prepare-commit-msg', 'post-commit', 'post-rewrite');
}

function branch(call: Call, repository: Repository): void {
  const read = knownFlags(call, { switches: '-d -D -m -M -f -q --delete --move --force --quiet' });
  if (read.has('-d -D --delete')) for (const name of pathsIn(read.operands)) call.plan.remark(`deletes branch ${name}`);
  // A branch that is renamed is renamed in the other work trees too.
  if (read.has('-m -M --move') && repository.hasOtherWorkTrees())
    throw new Unknowable('it may change other work trees');
  repository.saveState();
}

function refuseSubmodules(repository: Repository): void {
  if (repository.hasSubmodules()) repository.plan.obstacles.push('it may change a submodule');
}

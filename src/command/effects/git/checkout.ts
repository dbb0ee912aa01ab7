import { type Call, knownFlags, pathsIn, single } from '../call.js';
import { Unknowable } from '../disk.js';
import type { Repository } from './repository.js';
import { type Rewrite, requireUnchanged, rewrite } from './work-tree.js';

const FORCE = '-f --force --discard-changes';
const NEW_BRANCH = '-b -B -c -C --create --force-create';
const BRANCHING = '-q -f -t -d --quiet --force --track --no-track --detach';

export async function reset(call: Call, repository: Repository): Promise<void> {
  const read = knownFlags(call, { switches: '-q --quiet --hard --soft --mixed --keep --merge' });
  const name = read.separatorAt === 0 ? 'HEAD' : single(read.operands[0]) || 'HEAD';
  const [source, head] = [await repository.commit(name), await repository.commit('HEAD')];
  if (source && source !== head && read.operands.length === 1) call.plan.remark(`moves the branch to ${name}`);
  if (!read.has('--hard --keep --merge')) return repository.saveState();
  if (!source) throw new Unknowable(`${name} is not a commit`);
  await replaceFiles(repository, { source, discards: read.has('--keep') ? 'nothing' : 'all' }, []);
}

export async function restore(call: Call, repository: Repository): Promise<void> {
  const read = knownFlags(call, {
    values: '-s --source',
    switches: '-q -S -W --quiet --staged --worktree --ours --theirs',
  });
  const isStaged = read.has('-S --staged');
  if (isStaged && !read.has('-W --worktree')) return repository.saveState('post-checkout');
  const name = read.valuesOf('-s --source').at(-1)?.text ?? (isStaged ? 'HEAD' : undefined);
  const source = name && (await repository.commit(name));
  if (name && !source) throw new Unknowable(`${name} is not a commit`);
  const pathspecs = pathsIn(read.operands);
  if (pathspecs.length > 0)
    await replaceFiles(repository, { source, pathspecs, discards: source ? 'all' : 'unstaged' });
}

/** `git checkout` and `git switch`. */
export async function checkout(call: Call, repository: Repository, isSwitch: boolean): Promise<void> {
  const read = knownFlags(
    call,
    isSwitch
      ? { values: '-c -C --create --force-create', switches: `${BRANCHING} --discard-changes` }
      : { values: '-b -B', switches: `${BRANCHING} --ours --theirs` },
  );
  const operands = pathsIn(read.operands);
  const name = read.separatorAt === 0 && !isSwitch ? undefined : operands[0];
  const local = name && (await repository.commit(name));
  const source = local || (name && operands.length === 1 ? await repository.remoteBranch(name) : undefined);
  const pathspecs = source ? operands.slice(1) : operands;
  if (pathspecs.length > 0) {
    if (isSwitch || read.has(NEW_BRANCH) || (read.separatorAt && !source) || name?.includes('...')) {
      throw new Unknowable(`${name} is not a commit`);
    }
    return replaceFiles(repository, { source, pathspecs, discards: source ? 'all' : 'unstaged' });
  }
  const branch = read.valuesOf(NEW_BRANCH).at(-1)?.text ?? name;
  if (branch && branch !== 'HEAD') call.plan.remark(`switches to ${branch === '-' ? 'the previous branch' : branch}`);
  if (!source && !read.has(FORCE)) return repository.saveState('post-checkout');
  await replaceFiles(repository, { source: source ?? 'HEAD', discards: read.has(FORCE) ? 'all' : 'nothing' });
}

async function replaceFiles(repository: Repository, how: Rewrite, hooks = ['post-checkout']): Promise<void> {
  const { plan } = repository;
  requireUnchanged(repository, !plan.repository);
  repository.saveState(...hooks);
  await rewrite(repository, how);
  plan.progress = 'tidied';
}

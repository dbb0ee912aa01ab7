import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type GitCall, GitError, git, gitLine, nulSeparated, RELOCATING_VARIABLES } from '../../../system/git.js';
import { isExecutable } from '../../preflight/executables.js';
import type { Call } from '../call.js';
import { kindOf, OutOfTime, Unknowable } from '../disk.js';
import type { Plan } from '../plan.js';
import { childOf, isWithin, selfAndAncestors, statsAt } from '../scope.js';

/** What git keeps of a merge or the like that is under way. A reset, checkout or commit ends it. */
const UNDER_WAY =
  'MERGE_HEAD MERGE_MSG MERGE_MODE MERGE_RR AUTO_MERGE SQUASH_MSG CHERRY_PICK_HEAD REVERT_HEAD sequencer';

/** Turns git's failures into the plan's, and counts the wait against the plan's time for git. */
export async function askGit<Result>(plan: Plan, ask: (deadline: number) => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + plan.gitMs;
  try {
    return await plan.disk.offTheClock(() => ask(deadline));
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw error.timedOut ? new OutOfTime() : new Unknowable(`git says "${error.message.replace(/^fatal: /, '')}"`);
  } finally {
    plan.gitMs = deadline - performance.now();
  }
}

/** A work tree, looked at with commands that change nothing and run nothing of the repository's. */
export class Repository {
  readonly plan: Plan;
  top = '';
  private gitFolder = '';
  private commonFolder = '';
  private config = new Map<string, string>();
  private readonly call: GitCall;

  private constructor(plan: Plan, call: GitCall) {
    this.plan = plan;
    this.call = call;
  }

  static async open({ plan, cwd, environment }: Call): Promise<Repository> {
    const relocated = RELOCATING_VARIABLES.find((name) => environment[name] !== undefined);
    if (relocated) throw new Unknowable(`${relocated} is set`);
    if (!cwd || plan.disk.isGuess(cwd)) throw new Unknowable('the repository that it runs in is unknown');
    const repository = new Repository(plan, { folder: cwd, environment });
    await repository.load();
    return repository;
  }

  /** Paths from the top of the work tree, made absolute. A folder's ends in `/`. */
  async paths(...args: string[]): Promise<string[]> {
    return (await this.entries(...args)).map((path) => childOf(this.top, path));
  }

  async entries(...args: string[]): Promise<string[]> {
    return nulSeparated(await askGit(this.plan, (deadline) => git({ ...this.call, deadline }, ...args)));
  }

  /** Undefined for a name that is no commit. */
  commit(name: string): Promise<string | undefined> {
    const query = ['rev-parse', '-q', '--verify', '--end-of-options', `${name === '-' ? '@{-1}' : name}^{commit}`];
    return askGit(this.plan, (deadline) => gitLine({ ...this.call, deadline }, ...query));
  }

  /** The commit of the one remote branch of this name, which a checkout would make a branch from. */
  async remoteBranch(name: string): Promise<string | undefined> {
    const found = await this.entries('for-each-ref', '--format=%(objectname)%00', `refs/remotes/*/${name}`);
    return found.length === 1 ? found[0] : undefined;
  }

  /** HEAD, the branches and the index can change, and the command runs these hooks. */
  saveState(...hooks: string[]): void {
    const { plan, top } = this;
    if (plan.repository && plan.repository !== top) plan.obstacles.push('it changes more than one repository');
    plan.repository = top;
    const ownHooks = this.config.get('core.hookspath')?.replace(/^~(?=\/)/, () => this.call.environment.HOME ?? '~');
    const folder = ownHooks ? resolve(top, ownHooks) : join(this.commonFolder, 'hooks');
    const hook = [...hooks, 'reference-transaction', 'post-index-change'].find(
      (name) => isExecutable(join(folder, name)) || plan.disk.isGuess(join(folder, name)),
    );
    if (hook) plan.obstacles.push(`it runs the repository's ${hook} hook`);
    if (this.hasSubmodules() && !/^(false|no|off|0)$/.test(this.config.get('submodule.recurse') ?? 'no')) {
      plan.obstacles.push('it changes submodules too');
    }
    const underWay = UNDER_WAY.split(' ').map((name) => join(this.gitFolder, name));
    // The settings hold what each branch tracks.
    for (const path of [...underWay.filter(existsSync), join(this.commonFolder, 'config')]) {
      plan.save({ path, deep: true, contents: true });
    }
  }

  hasOtherWorkTrees(): boolean {
    return existsSync(join(this.commonFolder, 'worktrees'));
  }

  hasSubmodules(): boolean {
    return existsSync(join(this.top, '.gitmodules'));
  }

  /** Git follows no link on its way to a file: it replaces it. It also makes and removes the folders above. */
  saveFiles(paths: string[]): void {
    const { plan, top } = this;
    const folders = new Set<string>();
    for (const path of new Set(paths.map((path) => resolve(path)))) {
      const above = [...selfAndAncestors(dirname(path))].filter((at) => at !== top && isWithin(at, top)).reverse();
      const inTheWay = above.find((at) => !folders.has(at) && kindOf(statsAt(at)) !== 'folder');
      for (const at of inTheWay ? above.slice(0, above.indexOf(inTheWay)) : above) folders.add(at);
      plan.disk.checkTime();
      plan.replace(inTheWay ?? path, 'unknown');
    }
    for (const path of folders) plan.save({ path, deep: false, contents: true });
  }

  private async load(): Promise<void> {
    const [places, settings] = await askGit(this.plan, (deadline) =>
      Promise.all([
        git({ ...this.call, deadline }, 'rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir'),
        git({ ...this.call, deadline }, 'config', '-z', '--list', '--show-scope'),
      ]),
    );
    const folders = places.trimEnd().split('\n');
    if (folders.length !== 3) throw new Unknowable('the path of the repository holds a line break');
    const [top = '', gitFolder = '', commonFolder = ''] = folders.map((path) =>
      realpathSync(resolve(this.call.folder, path)),
    );
    Object.assign(this, { top, gitFolder, commonFolder });
    const fields = nulSeparated(settings);
    const names = fields.filter((_, index) => index % 2 === 1).map((field) => field.split('\n')[0] as string);
    for (const [index, name] of names.entries()) {
      // Our own `-c` settings come last, and would hide the repository's.
      if (fields[2 * index] !== 'command') this.config.set(name, fields[2 * index + 1]?.slice(name.length + 1) ?? '');
    }
    // To compare a file, git would run its filter.
    const filters = names.filter((name) => /^filter\..*\.(clean|process|required)$/s.test(name));
    if (filters.some((name) => name.includes('=')))
      throw new Unknowable('a filter of the repository cannot be turned off');
    this.call.settings = filters.map((name) => `${name}=`);
  }
}

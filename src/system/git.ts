import type { Environment } from '../core/shell.js';
import { runProgram } from './run.js';

/** A repository's own settings must not make our look at it run a program or fetch anything. */
const INERT_SETTINGS = [
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  'core.quotePath=false',
  'diff.autoRefreshIndex=false',
];

/** These would point git at another repository than the folder's. */
const RELOCATING_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR'];

export class GitError extends Error {
  readonly status: number | undefined;
  readonly timedOut: boolean;

  constructor(message: string, status: number | undefined, timedOut: boolean) {
    super(message);
    this.status = status;
    this.timedOut = timedOut;
  }
}

export interface GitCall {
  folder: string;
  /** The shell's folder, if it may be in another project. Neither supplies the program. */
  cwd?: string;
  environment: Environment;
  /** In the time of `performance.now()`. */
  deadline?: number;
  /** An index to read in place of the repository's own. */
  index?: string;
}

/**
 * These read no file's content and show no commit. Others, such as `status`, `diff`, `log` and `ls-files -m`, run the
 * filters, converters and signature checkers that a repository or its submodules name.
 */
type Query = 'check-ignore' | 'ls-files' | 'rev-parse';

const PLAIN_DIFF = ['--no-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules'];
const NAMES = ['--name-only', '-z', ...PLAIN_DIFF];
const LOGGED_NAMES = [...NAMES, '--format=', '--no-show-signature'];
/** With these flags they print only the names of files, and start no converter or signature checker. */
const NAME_QUERIES = {
  'ls-files': ['-z'],
  grep: ['-l', '-z', '--no-textconv'],
  diff: NAMES,
  'diff-files': NAMES,
  'diff-index': NAMES,
  'stash show': NAMES,
  'stash list': LOGGED_NAMES,
  'diff-tree': ['-r', ...LOGGED_NAMES],
  log: LOGGED_NAMES,
  show: LOGGED_NAMES,
};
export type NameQuery = keyof typeof NAME_QUERIES;

export function git(call: GitCall, query: Query, ...args: string[]): Promise<string> {
  return run(call, query, args);
}

/** A diff of the working files can still run a filter, so the caller must know that the repository names none. */
export async function gitNames(call: GitCall, query: NameQuery, ...args: string[]): Promise<string[]> {
  const [name = '', ...action] = query.split(' ');
  return (await run(call, name, [...action, ...NAME_QUERIES[query], ...args])).split(/\0\n?/).slice(0, -1);
}

/** A diff's text or counts, with the same caution as `gitNames`. */
export function gitPatch(call: GitCall, ...args: string[]): Promise<string> {
  return run(call, 'diff', ['--no-color', ...PLAIN_DIFF, ...args]);
}

async function run(call: GitCall, query: string, args: string[]): Promise<string> {
  const { folder, cwd = folder, environment, deadline, index } = call;
  const env = {
    ...Object.fromEntries(Object.entries(environment).filter(([name]) => !RELOCATING_VARIABLES.includes(name))),
    GIT_INDEX_FILE: index,
    LC_ALL: 'C',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    // Unlike `protocol.allow`, this outranks a repository's `protocol.NAME.allow`.
    GIT_ALLOW_PROTOCOL: '',
  };
  const timeoutMs = deadline && Math.max(1, deadline - performance.now());
  const options = INERT_SETTINGS.flatMap((setting) => ['-c', setting]);
  const {
    status,
    fault,
    timedOut = false,
    stdout,
    stderr,
  } = await runProgram('git', ['-C', folder, ...options, query, ...args], {
    environment: env,
    workFolders: [cwd, folder],
    timeoutMs,
  });
  if (status === 0) return stdout;
  throw new GitError(stderr.trim().split('\n')[0] || (fault ?? `git ended with status ${status}`), status, timedOut);
}

/** For the queries that answer "there is none" with status 1. */
export async function gitLine(call: GitCall, query: Query, ...args: string[]): Promise<string | undefined> {
  try {
    return (await git(call, query, ...args)).replace(/\n$/, '');
  } catch (error) {
    if (error instanceof GitError && error.status === 1) return undefined;
    throw error;
  }
}

export function nulSeparated(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

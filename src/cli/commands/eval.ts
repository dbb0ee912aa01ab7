import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { currentEnvironment } from '../../config/environment.js';
import { loadSettings } from '../../config/settings.js';
import { Failure } from '../../core/failure.js';
import { readSuite } from '../../eval/alfa/suite.js';
import { TESTBED } from '../../eval/alfa/testbed.js';
import { runEvaluation } from '../../eval/evaluation.js';
import { Progress } from '../../eval/progress.js';
import { Relay } from '../../eval/relay.js';
import { ReplyCache } from '../../eval/reply-cache.js';
import { describeReport } from '../../eval/report.js';
import { Sandbox } from '../../eval/sandbox/sandbox.js';
import { agentSolver, cmdSolver } from '../../eval/solvers.js';
import type { Task } from '../../eval/task.js';
import { builtInTasks } from '../../eval/tasks/built-in.js';
import { HALVES, jobTasks } from '../../eval/tasks/jobs/all.js';
import { connectOllama, ownServer } from '../../models/ollama/connect.js';
import { printable } from '../../privacy/control-characters.js';
import { withLock } from '../../system/lock.js';
import { EXIT } from '../exit-status.js';

export interface EvalFlags {
  model?: string;
  raw?: boolean;
  json?: boolean;
  suite?: string;
  cmd?: boolean;
  jobs?: string | true;
  sample?: string | number;
  seed?: string | number;
  only?: string;
  cache?: string;
}

/** No task needs half as many, and a small model that rambles would make a run take hours. */
const MAX_REPLY_TOKENS = 400;
const MAX_NUMBER = 2 ** 31 - 1;

/** Succeeds whatever the score. */
export function evaluate(flags: EvalFlags): Promise<number> {
  const cache = flags.cache && resolve(flags.cache);
  // Runs with one cache have one scratch tree.
  return cache ? withLock(cache, 'eval', () => score({ ...flags, cache }), { patienceMs: 0 }) : score(flags);
}

async function score(flags: EvalFlags): Promise<number> {
  const { model: name, raw = false, json, suite, cache } = flags;
  const sample = wholeNumber('--sample', flags.sample, 1);
  const seed = wholeNumber('--seed', flags.seed, 0) ?? 1;
  const environment = currentEnvironment();
  const settings = loadSettings(environment);
  if (suite && flags.jobs) throw new Failure('usage', '--suite and --jobs each choose the tasks. Give one of them.');
  if (flags.cmd && (!suite || raw)) throw new Failure('usage', '--cmd needs --suite, and cannot be --raw.');
  const withPlain = suite !== undefined;
  const tasks = chosen(withPlain ? await readSuite(suite) : ownTasks(flags.jobs), flags.only);

  const stop = new AbortController();
  const { signal } = stop;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => stop.abort());
  const treeName = cache && createHash('sha256').update(cache).digest('hex').slice(0, 6);
  const sandbox = await Sandbox.open(environment, { ...(withPlain && TESTBED), name: treeName, nests: flags.cmd });
  let relay: Relay | undefined;
  try {
    if (cache || flags.cmd)
      relay = await Relay.open(ownServer(settings).address, cache ? new ReplyCache(cache) : undefined);
    // Connecting saves the size of the window, which must not go into the user's state.
    const scratchState = { ...environment, XDG_STATE_HOME: sandbox.root };
    const model = await connectOllama(
      {
        settings: relay ? { ...settings, ollama: { ...settings.ollama, host: relay.host } } : settings,
        environment: scratchState,
        model: name,
        recover: !raw,
        sampling: { seed, maxTokens: MAX_REPLY_TOKENS },
      },
      signal,
    );
    const progress = new Progress(process.stderr);
    const variables = { OLLAMA_HOST: relay?.host, PANEMATE_MODEL: model.name, PANEMATE_REHEARSE: settings.rehearse };
    const solver = flags.cmd ? cmdSolver(sandbox, variables) : agentSolver({ raw });
    const plan = { tasks, solver, model, sandbox, relay, signal, raw, seed, sample, withPlain, progress };
    const { report, failure } = await runEvaluation(plan);
    if (report.complete || report.results.length > 0) {
      process.stdout.write(json ? `${JSON.stringify(report)}\n` : printable(describeReport(report)));
    }
    if (!report.complete) throw failure;
    return EXIT.done;
  } catch (error) {
    if (signal.aborted) return EXIT.interrupted;
    throw error;
  } finally {
    await relay?.close();
    await sandbox.close();
  }
}

function ownTasks(jobs: EvalFlags['jobs']): Task[] {
  if (jobs === undefined) return builtInTasks();
  const half = HALVES.find((name) => name === jobs);
  if (half || jobs === true) return jobTasks(half);
  throw new Failure('usage', `--jobs cannot be "${jobs}". Give ${HALVES.join(' or ')}, or nothing for both.`);
}

function chosen(tasks: Task[], only: string | undefined): Task[] {
  const parts = only?.split(',') ?? [''];
  // A suite's ids are numbers, and 1 does not mean 10 too.
  const found = tasks.filter(({ id }) => parts.some((part) => (/^\d+$/.test(part) ? id === part : id.includes(part))));
  if (found.length > 0) return found;
  throw new Failure('usage', `No task's id has "${only}". Ids are like ${tasks[0]?.id}.`);
}

function wholeNumber(flag: string, value: string | number | undefined, least: number): number | undefined {
  if (value === undefined) return undefined;
  const number = /^\d+$/.test(String(value)) ? Number(value) : Number.NaN;
  if (number >= least && number <= MAX_NUMBER) return number;
  throw new Failure('usage', `${flag} cannot be "${value}". Give a whole number from ${least} to ${MAX_NUMBER}.`);
}

import { currentEnvironment } from '../../config/environment.js';
import { loadSettings } from '../../config/settings.js';
import { Failure } from '../../core/failure.js';
import { readSuite } from '../../eval/alfa/suite.js';
import { TESTBED } from '../../eval/alfa/testbed.js';
import { runEvaluation } from '../../eval/evaluation.js';
import { Progress } from '../../eval/progress.js';
import { describeReport } from '../../eval/report.js';
import { Sandbox } from '../../eval/sandbox/sandbox.js';
import { builtInTasks } from '../../eval/tasks/built-in.js';
import { connectOllama } from '../../models/ollama/connect.js';
import { printable } from '../../privacy/control-characters.js';
import { EXIT } from '../exit-status.js';

export interface EvalFlags {
  model?: string;
  raw?: boolean;
  json?: boolean;
  suite?: string;
  sample?: string | number;
  seed?: string | number;
}

/** No task needs half as many, and a small model that rambles would make a run take hours. */
const MAX_REPLY_TOKENS = 400;
const MAX_NUMBER = 2 ** 31 - 1;

/** Succeeds whatever the score. */
export async function evaluate(flags: EvalFlags): Promise<number> {
  const { model: name, raw = false, json, suite } = flags;
  const sample = wholeNumber('--sample', flags.sample, 1);
  const seed = wholeNumber('--seed', flags.seed, 0) ?? 1;
  const environment = currentEnvironment();
  const settings = loadSettings(environment);
  const withPlain = suite !== undefined;
  const tasks = withPlain ? await readSuite(suite) : builtInTasks();

  const stop = new AbortController();
  const { signal } = stop;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => stop.abort());
  const sandbox = await Sandbox.open(environment, withPlain ? TESTBED : {});
  try {
    // Connecting saves the size of the window, which must not go into the user's state.
    const scratchState = { ...environment, XDG_STATE_HOME: sandbox.root };
    const model = await connectOllama(
      {
        settings,
        environment: scratchState,
        model: name,
        recover: !raw,
        sampling: { seed, maxTokens: MAX_REPLY_TOKENS },
      },
      signal,
    );
    const progress = new Progress(process.stderr);
    const plan = { tasks, model, sandbox, signal, raw, seed, sample, withPlain, progress };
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
    await sandbox.close();
  }
}

function wholeNumber(flag: string, value: string | number | undefined, least: number): number | undefined {
  if (value === undefined) return undefined;
  const number = /^\d+$/.test(String(value)) ? Number(value) : Number.NaN;
  if (number >= least && number <= MAX_NUMBER) return number;
  throw new Failure('usage', `${flag} cannot be "${value}". Give a whole number from ${least} to ${MAX_NUMBER}.`);
}

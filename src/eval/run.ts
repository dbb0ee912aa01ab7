import { Failure } from '../core/failure.js';
import type { ChatModel } from '../core/model.js';
import { MeteredModel } from './meter.js';
import type { Relay } from './relay.js';
import type { Sandbox } from './sandbox/sandbox.js';
import { SandboxShell } from './sandbox/sandbox-shell.js';
import type { Solver } from './solvers.js';
import type { Task } from './task.js';

const TASK_TIMEOUT_MS = 10 * 60_000;

export interface TaskResult {
  id: string;
  family: string;
  passed: boolean;
  tokens: number;
  seconds: number;
  transcript: string[];
}

export interface Bench {
  model: ChatModel;
  solver: Solver;
  sandbox: Sandbox;
  relay?: Relay;
  signal: AbortSignal;
}

/** Undefined when the task cannot be judged here. Throws when the run is stopped, or the server fails. */
export async function runTask(task: Task, bench: Bench): Promise<TaskResult | undefined> {
  const { model, solver, sandbox, relay, signal } = bench;
  const prepared = await task.prepare(sandbox);
  signal.throwIfAborted();
  if (!prepared) return undefined;

  const metered = new MeteredModel(model);
  const shell = new SandboxShell(sandbox, prepared.history);
  const transcript: string[] = [];
  const limit = new AbortController();
  const timer = setTimeout(() => {
    transcript.push(`error: Stopped after ${TASK_TIMEOUT_MS / 60_000} minutes.`);
    limit.abort();
  }, TASK_TIMEOUT_MS);
  const started = performance.now();
  await solver({
    task,
    model: metered,
    shell,
    signal: AbortSignal.any([signal, limit.signal]),
    note: (line) => transcript.push(line),
  }).finally(() => clearTimeout(timer));
  const { tokens = metered.tokens, savedMs = 0, outage } = (await relay?.takeTraffic()) ?? {};
  const seconds = Math.round((performance.now() - started + savedMs) / 100) / 10;
  if (metered.outage) throw metered.outage;
  if (outage) throw new Failure('failed', `Ollama failed: ${outage}. Read the log of \`ollama serve\`.`);

  const passed = await prepared.judge({
    outputs: shell.outputs,
    answer: metered.lastText,
    hasCalled: metered.hasCalled,
  });
  signal.throwIfAborted();
  return { id: task.id, family: task.family, passed, tokens, seconds, transcript };
}

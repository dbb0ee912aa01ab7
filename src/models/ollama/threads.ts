import { setTimeout as pause } from 'node:timers/promises';
import type { RunnerRecord, RunnerState } from '../../store/runners.js';
import { activityOf, freeProcessors, physicalCores } from '../../system/cores.js';

const OLLAMA = /^(?:ollama|llama-server)/;
const POLL_MS = 10;
/** Work that ends within this is not worth loading the model again for. */
const PATIENCE = { ms: 500, shareOfReread: 0.05 };
/** Other threads mean a new load, after which the prompt is read again. These are the most that each change is worth. */
const WORTH_MS = { lowering: 120_000, restoring: 15_000 };
const CALM_MS = 60_000;
/** By then Ollama has unloaded the model anyway. */
const FORGOTTEN_MS = 30 * 60_000;

export interface Situation {
  cores: number;
  /** How many of them other programs leave free. */
  free: number;
  rereadMs: number;
  now: number;
}

/**
 * Ollama's threads spin while they wait for each other. With one more than there are free cores, a reply takes 25 times
 * as long. So it gets fewer while other programs work, and its own number again when they have ended.
 */
export function nextThreads(
  { threads, busyAt = 0 }: RunnerState,
  { cores, free, rereadMs, now }: Situation,
): RunnerState {
  if (free >= cores) {
    const calm = now - busyAt;
    const isDue = calm > FORGOTTEN_MS || (calm > CALM_MS && rereadMs <= WORTH_MS.restoring);
    return { threads: isDue ? undefined : threads, busyAt };
  }
  const fewer = Math.max(1, free);
  const isDue = fewer < (threads ?? cores) && rereadMs <= WORTH_MS.lowering;
  return { threads: isDue ? fewer : threads, busyAt: now };
}

/** The number of threads for a request that is about to be sent. Undefined leaves it to Ollama. */
export async function chooseThreads(
  record: RunnerRecord,
  rereadMs: number,
  signal: AbortSignal,
): Promise<number | undefined> {
  const [state, cores] = [record.load(), physicalCores()];
  const patienceMs = PATIENCE.ms + PATIENCE.shareOfReread * Math.min(rereadMs, WORTH_MS.lowering);
  const free = state.threads === 1 ? freeProcessors() : await mostFree(state.threads ?? cores, patienceMs, signal);
  if (free === undefined) return state.threads;
  const next = nextThreads(state, { cores, free, rereadMs, now: Date.now() });
  const isNews = next.threads && (next.busyAt ?? 0) - (state.busyAt ?? 0) > CALM_MS / 2;
  if (next.threads !== state.threads || isNews) await record.save(next);
  return next.threads;
}

/** Whether other programs want the cores that the model would take. */
export async function areCoresBusy(signal: AbortSignal): Promise<boolean> {
  const cores = physicalCores();
  return ((await mostFree(cores, PATIENCE.ms, signal)) ?? cores) < cores;
}

/** Watches until `wanted` processors are free. Undefined when the work is Ollama's own, or it runs somewhere else. */
async function mostFree(wanted: number, patienceMs: number, signal: AbortSignal): Promise<number | undefined> {
  let free = freeProcessors();
  for (let waited = 0; free < wanted && waited < patienceMs; waited += POLL_MS) {
    await pause(POLL_MS, undefined, { signal });
    free = Math.max(free, freeProcessors());
    if (free < wanted && waited % 200 === 0 && activityOf(OLLAMA) !== 'idle') return undefined;
  }
  return free;
}

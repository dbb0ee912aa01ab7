import { join } from 'node:path';
import { stateFolder } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { changeStateFile, readStateFile } from './state-file.js';

/** What Ollama does not tell of a loaded model, and each panemate process must know of what the others did to it. */
export interface RunnerState {
  /** Fewer than Ollama's own choice, since cores were busy. */
  threads?: number;
  /** When they last were. */
  busyAt?: number;
  /** The last long prompt, less its last paragraph. */
  read?: { length: number; hash: string };
}

export interface RunnerRecord {
  load(): RunnerState;
  save(change: RunnerState): Promise<void>;
}

/** Without zod, which `panemate cmd` would load for this alone. */
function parse(value: unknown): Record<string, RunnerState> {
  const { version, runners } = value as { version?: unknown; runners: Record<string, RunnerState> };
  return version === 1 ? { ...runners } : {};
}

/** `key` is the server's URL, a space and the model's name. */
export function runnerRecordOf(environment: Environment, key: string): RunnerRecord {
  const path = join(stateFolder(environment), 'runners.json');
  const loadAll = (): Record<string, RunnerState> => readStateFile(path, { parse }) ?? {};
  return {
    load: () => loadAll()[key] ?? {},
    async save(change) {
      const changed = (runners = loadAll()): object => ({
        version: 1,
        runners: { ...runners, [key]: { ...runners[key], ...change } },
      });
      // A read-only home must not stop a question.
      await changeStateFile(path, changed).catch(() => {});
    },
  };
}

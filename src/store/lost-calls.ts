import { join } from 'node:path';
import { stateFolder } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { changeStateFile, readStateFile } from './state-file.js';

const VERSION = 1;

/** Whether one server's parser has swallowed a call of one model. */
export interface LostCalls {
  hasHappened: boolean;
  remember(): Promise<void>;
}

/** Without zod, which `panemate cmd` would load for this alone. */
function parse(value: unknown): { version: unknown; models: unknown[] } {
  const { version, models } = value as Record<string, unknown>;
  return { version, models: Array.isArray(models) ? models : [] };
}

/** `key` names the server, the model and its revision, since a model that is pulled anew may have another template. */
export function lostCallsOf(environment: Environment, key: string): LostCalls {
  const path = join(stateFolder(environment), 'lost-calls.json');
  const read = (): ReturnType<typeof parse> => readStateFile(path, { parse }) ?? { version: VERSION, models: [] };
  const withKey = (): object | undefined => {
    const { version, models } = read();
    return version === VERSION && !models.includes(key) ? { version, models: [...models, key] } : undefined;
  };
  return {
    hasHappened: read().models.includes(key),
    // With a read-only home it holds for this run.
    remember: () => changeStateFile(path, withKey).then(ignore, ignore),
  };
}

function ignore(): void {}

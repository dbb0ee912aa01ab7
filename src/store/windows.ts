import { join } from 'node:path';
import { stateFolder } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { readStateFile, writeStateFile } from './state-file.js';

const VERSION = 1;

interface WindowsFile {
  version: number;
  /** Tokens, by the server's URL, a space and the model's name. */
  windows: Record<string, unknown>;
}

/** Without zod, which `panemate cmd` would load for this alone. */
function parse(value: unknown): WindowsFile | undefined {
  const { version, windows } = value as Partial<WindowsFile>;
  if (typeof version !== 'number') return undefined;
  return { version, windows: windows?.constructor === Object ? windows : {} };
}

/**
 * The window saved for a server and model, or else `sized`, which is then saved. Ollama reloads a model whenever the
 * window changes, so every command must ask for the same one.
 */
export function settledWindow(environment: Environment, server: string, model: string, sized: number): number {
  const path = join(stateFolder(environment), 'windows.json');
  const { version, windows } = readStateFile(path, { parse }) ?? { version: VERSION, windows: {} };
  if (version !== VERSION) return sized;
  const key = `${server} ${model}`;
  const saved = windows[key];
  if (typeof saved === 'number' && Number.isInteger(saved) && saved > 0) return saved;
  try {
    writeStateFile(path, { version, windows: { ...windows, [key]: sized } });
  } catch {
    // A read-only home must not stop a question, and the same machine arrives at the same size again.
  }
  return sized;
}

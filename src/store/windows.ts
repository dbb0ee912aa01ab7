import { join } from 'node:path';
import * as z from 'zod';
import { stateFolder } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { readStateFile, writeStateFile } from './state-file.js';

const VERSION = 1;

/** Tokens, by the server's URL, a space and the model's name. */
const windowsFile = z.object({ version: z.number(), windows: z.record(z.string(), z.unknown()).catch({}) });

/**
 * The window saved for a server and model, or else `sized`, which is then saved. Ollama reloads a model whenever the
 * window changes, so every command must ask for the same one.
 */
export function settledWindow(environment: Environment, server: string, model: string, sized: number): number {
  const path = join(stateFolder(environment), 'windows.json');
  const { version, windows } = readStateFile(path, windowsFile) ?? { version: VERSION, windows: {} };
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

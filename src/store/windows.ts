import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PRIVATE_FILE, PRIVATE_FOLDER, stateFolder } from '../config/paths.js';
import type { Environment } from '../core/shell.js';

const VERSION = 1;

interface WindowsFile {
  version: number;
  /** Tokens, by the server's URL, a space and the model's name. */
  windows: Record<string, unknown>;
}

/**
 * The window saved for a server and model, or else `sized`, which is then saved. Ollama reloads a model whenever the
 * window changes, so every command must ask for the same one.
 */
export function settledWindow(environment: Environment, server: string, model: string, sized: number): number {
  const path = join(stateFolder(environment), 'windows.json');
  const { version, windows } = readWindows(path);
  if (version !== VERSION) return sized;
  const key = `${server} ${model}`;
  const saved = windows[key];
  if (typeof saved === 'number' && Number.isInteger(saved) && saved > 0) return saved;
  writeWindows(path, { version, windows: { ...windows, [key]: sized } });
  return sized;
}

function readWindows(path: string): WindowsFile {
  try {
    const { version, windows } = JSON.parse(readFileSync(path, 'utf8'));
    if (typeof version === 'number') return { version, windows: { ...windows } };
  } catch {
    // Absent or damaged: each window is sized again.
  }
  return { version: VERSION, windows: {} };
}

function writeWindows(path: string, file: WindowsFile): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
    const draft = `${path}.${process.pid}`;
    writeFileSync(draft, `${JSON.stringify(file, null, 2)}\n`, { mode: PRIVATE_FILE });
    renameSync(draft, path);
  } catch {
    // A read-only home must not stop a question, and the same machine arrives at the same size again.
  }
}

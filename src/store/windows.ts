import { join } from 'node:path';
import { stateFolder } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { changeStateFile, readStateFile } from './state-file.js';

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
export async function settledWindow(
  environment: Environment,
  server: string,
  model: string,
  sized: number,
): Promise<number> {
  const [path, key] = [join(stateFolder(environment), 'windows.json'), `${server} ${model}`];
  const read = (): WindowsFile => readStateFile(path, { parse }) ?? { version: VERSION, windows: {} };
  const savedIn = ({ version, windows }: WindowsFile): number | undefined => {
    const saved = version === VERSION ? windows[key] : sized;
    return typeof saved === 'number' && Number.isInteger(saved) && saved > 0 ? saved : undefined;
  };
  const saved = savedIn(read());
  if (saved) return saved;
  // A read-only home must not stop a question, and the same machine arrives at the same size again.
  await changeStateFile(path, () => {
    const file = read();
    return savedIn(file) ? undefined : { ...file, windows: { ...file.windows, [key]: sized } };
  }).catch(() => {});
  return savedIn(read()) ?? sized;
}

import { join } from 'node:path';
import { changeStateFile, readStateFile } from './state-file.js';

/** Without zod, which every start would load for this alone. */
function parse(value: unknown): Record<string, number> {
  const { version, speeds } = value as { version?: unknown; speeds: Record<string, number> };
  const usable = Object.entries(speeds).filter(([, speed]) => typeof speed === 'number' && speed > 0);
  return version === 1 ? Object.fromEntries(usable) : {};
}

const pathIn = (stateFolder: string): string => join(stateFolder, 'reading-speeds.json');

/** Tokens a second by model, so that the first request of a run is sized by a measurement too. */
export function loadReadingSpeeds(stateFolder: string): Record<string, number> {
  return readStateFile(pathIn(stateFolder), { parse }) ?? {};
}

export async function saveReadingSpeed(stateFolder: string, model: string, tokensPerSecond: number): Promise<void> {
  await changeStateFile(pathIn(stateFolder), () => ({
    version: 1,
    speeds: { ...loadReadingSpeeds(stateFolder), [model]: Math.ceil(tokensPerSecond) },
  }));
}

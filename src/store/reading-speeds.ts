import { join } from 'node:path';
import * as z from 'zod';
import { readStateFile, writeStateFile } from './state-file.js';

const speedsFile = z.object({ version: z.literal(1), speeds: z.record(z.string(), z.number().positive()) });

const pathIn = (stateFolder: string): string => join(stateFolder, 'reading-speeds.json');

/** Tokens a second by model, so that the first request of a run is sized by a measurement too. */
export function loadReadingSpeeds(stateFolder: string): Record<string, number> {
  return readStateFile(pathIn(stateFolder), speedsFile)?.speeds ?? {};
}

export function saveReadingSpeed(stateFolder: string, model: string, tokensPerSecond: number): void {
  const speeds = { ...loadReadingSpeeds(stateFolder), [model]: Math.ceil(tokensPerSecond) };
  writeStateFile(pathIn(stateFolder), { version: 1, speeds });
}

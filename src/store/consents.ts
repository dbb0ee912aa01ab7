import { join } from 'node:path';
import * as z from 'zod';
import { readStateFile, writeStateFile } from './state-file.js';

const consentsFile = z.object({ version: z.literal(1), destinations: z.array(z.string()) });

const pathIn = (stateFolder: string): string => join(stateFolder, 'consents.json');

/** The destinations that the user has allowed for good. A file that cannot be read allows none. */
export function loadConsents(stateFolder: string): string[] {
  return readStateFile(pathIn(stateFolder), consentsFile)?.destinations ?? [];
}

export function saveConsents(stateFolder: string, destinations: readonly string[]): void {
  writeStateFile(pathIn(stateFolder), { version: 1, destinations });
}

import { join } from 'node:path';
import { readStateFile, writeStateFile } from './state-file.js';

/** Without zod, which every start would load for this alone. */
function parse(value: unknown): string[] {
  const { version, destinations } = value as { version?: unknown; destinations?: unknown };
  const isList = Array.isArray(destinations) && destinations.every((item) => typeof item === 'string');
  return version === 1 && isList ? destinations : [];
}

const pathIn = (stateFolder: string): string => join(stateFolder, 'consents.json');

/** The destinations that the user has allowed for good. A file that cannot be read allows none. */
export function loadConsents(stateFolder: string): string[] {
  return readStateFile(pathIn(stateFolder), { parse }) ?? [];
}

export function saveConsents(stateFolder: string, destinations: readonly string[]): void {
  writeStateFile(pathIn(stateFolder), { version: 1, destinations });
}

import { join } from 'node:path';
import { changeStateFile, readStateFile } from './state-file.js';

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

/** Whether each destination is now allowed. */
export type ConsentChanges = ReadonlyMap<string, boolean>;

export function withChanges(destinations: readonly string[], changes: ConsentChanges): string[] {
  return [...new Set([...destinations, ...changes.keys()])].filter((destination) => changes.get(destination) ?? true);
}

export async function changeConsents(stateFolder: string, takeChanges: () => ConsentChanges): Promise<void> {
  await changeStateFile(pathIn(stateFolder), () => ({
    version: 1,
    destinations: withChanges(loadConsents(stateFolder), takeChanges()),
  }));
}

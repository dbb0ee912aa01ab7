import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import { changeStateFile, readStateFile } from './state-file.js';

/** A pattern, as in `commands.allow`, or with `isExact` the one line that a card showed. */
export interface Allowance {
  text: string;
  isExact?: boolean;
  /** For a line that is allowed in a conversation: the project, or else the folder, in which its card was. */
  folder?: string;
}

type ByProject = Record<string, Allowance[]>;

function parse(value: unknown): ByProject | undefined {
  const { version, projects } = value as { version?: unknown; projects: ByProject };
  const isSound = Object.values(projects).every((list) => list.every(({ text }) => typeof text === 'string'));
  return version === 1 && isSound ? projects : undefined;
}

const pathIn = (stateFolder: string): string => join(stateFolder, 'allowed-commands.json');

/** A file that cannot be read allows nothing. */
export function loadAllowed(stateFolder: string, project: string): Allowance[] {
  return readStateFile(pathIn(stateFolder), { parse })?.[project] ?? [];
}

export async function changeAllowed(
  stateFolder: string,
  project: string,
  change: (allowed: Allowance[]) => Allowance[],
): Promise<void> {
  const path = pathIn(stateFolder);
  await changeStateFile(path, () => {
    const projects = existsSync(path) ? readStateFile(path, { parse }) : {};
    if (!projects) throw new Failure('failed', `${path} is damaged, or of a later panemate. Mend or delete it.`);
    const allowed = change(projects[project] ?? []);
    return { version: 1, projects: { ...projects, [project]: allowed.length > 0 ? allowed : undefined } };
  });
}

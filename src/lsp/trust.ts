import { join } from 'node:path';
import * as z from 'zod';
import { stateFolder } from '../config/paths.js';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { changeStateFile, readStateFile } from '../store/state-file.js';

const trustFile = z.object({ version: z.literal(1), roots: z.array(z.string()) });

const pathOf = (environment: Environment): string => join(stateFolder(environment), 'trusted-projects.json');
const rootsOf = (environment: Environment): string[] => readStateFile(pathOf(environment), trustFile)?.roots ?? [];

/** Read each time, so that a choice in another copilot holds at once. `root` has no link in it. */
export function isTrusted(root: string, environment: Environment): boolean {
  return rootsOf(environment).includes(root);
}

export async function setTrusted(root: string, trusts: boolean, environment: Environment): Promise<void> {
  const path = pathOf(environment);
  await changeStateFile(path, () => {
    const others = rootsOf(environment).filter((other) => other !== root);
    return { version: 1, roots: trusts ? [...others, root] : others };
  }).catch((error: unknown) => {
    const cause = codeOf(error) ?? messageOf(error);
    throw new Failure('failed', `Cannot write ${path} (${cause}). Check its permissions and free space.`);
  });
}

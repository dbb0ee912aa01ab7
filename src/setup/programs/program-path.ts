import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { dataFolder } from '../../config/paths.js';
import type { Environment } from '../../core/shell.js';

/** Holds one link for each program that set-up installed, and nothing else of their packages. */
export function linksFolder(environment: Environment): string {
  return join(dataFolder(environment), 'bin');
}

/** Folders to put at the end of the PATH, so that a program that the user installs later comes first. */
export function pathAdditions(environment: Environment): string[] {
  const folder = linksFolder(environment);
  return existsSync(folder) && !environment.PATH?.split(delimiter).includes(folder) ? [folder] : [];
}

export function findProgram(name: string, environment: Environment): string | undefined {
  return [...(environment.PATH ?? '').split(delimiter), linksFolder(environment)]
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(isRunnable);
}

export function isRunnable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

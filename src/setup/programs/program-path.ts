import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { dataFolder } from '../../config/paths.js';
import type { Environment } from '../../core/shell.js';
import { findProgram } from '../../system/programs.js';

/** Holds one link for each program that set-up installed, and nothing else of their packages. */
export function linksFolder(environment: Environment): string {
  return join(dataFolder(environment), 'bin');
}

/** Folders to put at the end of the PATH, so that a program that the user installs later comes first. */
export function pathAdditions(environment: Environment): string[] {
  const folder = linksFolder(environment);
  return existsSync(folder) && !environment.PATH?.split(delimiter).includes(folder) ? [folder] : [];
}

/** Also one that set-up has installed since this process started. */
export function findInstalled(name: string, environment: Environment): string | undefined {
  return findProgram(name, { ...environment, PATH: [environment.PATH, linksFolder(environment)].join(delimiter) });
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin, resolveLinks, selfAndAncestors } from './paths.js';

export function repositoryOf(folder: string): string | undefined {
  return [...selfAndAncestors(folder)].find((at) => existsSync(join(at, '.git')));
}

/** The home folder, and each one above it, holds too much to be one project. */
export function holdsHome(folder: string, home: string): boolean {
  return isWithin(resolveLinks(home), folder);
}

/**
 * The repository's root, or else the working folder, with no link in it. Undefined in the home folder and above it.
 * A repository of dotfiles does not make the home folder a project.
 */
export function projectRoot(cwd: string, home: string): string | undefined {
  const folder = resolveLinks(cwd);
  return [repositoryOf(folder), folder].find((root) => root !== undefined && !holdsHome(root, home));
}

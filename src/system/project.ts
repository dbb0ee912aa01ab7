import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { textAt } from './names.js';
import { isWithin, resolveLinks, selfAndAncestors } from './paths.js';

export function repositoryOf(folder: string): string | undefined {
  return [...selfAndAncestors(folder)].find((at) => existsSync(join(at, '.git')));
}

/** A work tree's own git folder, and the shared one. In a linked work tree or a submodule, `.git` is a file. */
export function gitFoldersOf(top: string): [own: string, shared: string] {
  const own = resolve(top, /^gitdir: (.*)/.exec(textAt(join(top, '.git')))?.[1] ?? '.git');
  return [own, resolve(own, textAt(join(own, 'commondir')).trim())];
}

/** From `folder` up to the root of its repository. Undefined outside of one. */
export function foldersUpToRoot(folder: string): string[] | undefined {
  const root = repositoryOf(folder);
  return root === undefined ? undefined : [...selfAndAncestors(folder)].filter((at) => isWithin(at, root));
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

import { constants, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import type { Environment } from '../core/shell.js';
import { isAllowed, realPath, targetStats } from './names.js';
import { isWithin, selfAndAncestors } from './paths.js';

type Folders = (string | undefined)[];

const DEFAULT_PATH = ['/usr/local/bin', '/usr/bin', '/bin'];

/** Programs are installed in `bin` and `sbin` under these. They are no project's, even for a user who stands there. */
const SYSTEM_PREFIXES = [
  '/',
  '/usr',
  '/usr/local',
  '/opt/homebrew',
  '/opt/local',
  '/home/linuxbrew/.linuxbrew',
  '/snap',
];
const APPLE_TOOLS = [
  '/Library/Developer/CommandLineTools/usr/bin',
  '/Applications/Xcode.app',
  '/var/db/xcode_select_link',
];
const HOME_PREFIXES = ['.', '.local', '.nix-profile', '.local/share/panemate'];

/**
 * The file of a program that panemate runs for itself, with no card. It never comes from a relative entry of the PATH,
 * or from a project that holds one of `workFolders`, the shell's folder or this process's own.
 */
export function findProgram(name: string, environment: Environment, ...workFolders: Folders): string | undefined {
  const trust = trustOf(environment, workFolders);
  return trustedFolders(environment, trust)
    .map((folder) => ({ folder, file: join(folder, name) }))
    .filter(({ file }) => !isAppleStub(file))
    .find(({ folder, file }) => isExecutable(file) && (trust.isUsual(folder) || !trust.isInProject(file)))?.file;
}

/** Until Apple's developer tools are installed, these only open a dialog that offers them. */
export function isAppleStub(file: string, platform: string = process.platform, exists = existsSync): boolean {
  return platform === 'darwin' && /^\/usr\/bin\/(?:git|python3)$/.test(file) && !APPLE_TOOLS.some((at) => exists(at));
}

/** The PATH to give such a program, which may start others, or be a script that begins with `#!/usr/bin/env`. */
export function trustedPath(environment: Environment, ...workFolders: Folders): string {
  return trustedFolders(environment, trustOf(environment, workFolders)).join(delimiter);
}

export function isExecutable(path: string): boolean {
  return targetStats(path)?.isFile() === true && isAllowed(path, constants.X_OK);
}

interface Trust {
  isUsual(folder: string): boolean;
  isInProject(path: string): boolean;
}

function trustedFolders({ PATH = '' }: Environment, { isUsual, isInProject }: Trust): string[] {
  const folders = PATH.split(delimiter).filter(
    (folder) =>
      isAbsolute(folder) && (isUsual(folder) || !(isInProject(folder) || /\/node_modules\/\.bin\/*$/.test(folder))),
  );
  // An empty PATH means the working folder.
  return folders.length > 0 ? folders : DEFAULT_PATH;
}

function trustOf(environment: Environment, workFolders: Folders): Trust {
  const home = environment.HOME || homedir();
  const prefixes = [...SYSTEM_PREFIXES, ...HOME_PREFIXES.map((name) => join(home, name))];
  const usual = prefixes.flatMap((prefix) => [join(prefix, 'bin'), join(prefix, 'sbin')]);
  // direnv writes a dash before the folder whose .envrc has changed the PATH.
  const folders = [...workFolders, environment.PWD, ownFolder(), environment.DIRENV_DIR?.slice(1)].flatMap((at) =>
    at ? realOrSame(at) : [],
  );
  const realHome = realOrSame(home);
  // Every repository above counts, since a submodule's user has the outer project's PATH.
  const projects = folders
    .flatMap((folder) => [...selfAndAncestors(folder)].filter((at) => at === folder || existsSync(join(at, '.git'))))
    .filter((project) => !isWithin(realHome, project));
  return {
    isUsual: (folder) => usual.includes(folder.replace(/(?<=.)\/+$/, '')),
    // A link counts both where it lies and where it leads.
    isInProject: (path) =>
      projects.length > 0 &&
      [...selfAndAncestors(resolve(path))].map(realOrSame).some((at) => projects.some((root) => isWithin(at, root))),
  };
}

const realOrSame = (path: string): string => realPath(path) ?? path;

/** Undefined when it has been deleted. */
function ownFolder(): string | undefined {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}

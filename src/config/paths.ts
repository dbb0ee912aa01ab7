import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Environment } from '../core/shell.js';
import { asSpelt } from '../system/read-file.js';

export const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

export function homeFolder(environment: Environment): string {
  return environment.HOME || homedir();
}

/** Settings, keys and the user's own tools. */
export function configFolder(environment: Environment): string {
  return xdgFolder(environment, 'XDG_CONFIG_HOME', '.config');
}

export const toolsFolder = (environment: Environment): string => join(configFolder(environment), 'tools');
export const settingsPath = (environment: Environment): string =>
  asSpelt(join(configFolder(environment), 'config.toml'));
export const rulesPath = (environment: Environment): string => asSpelt(join(configFolder(environment), 'rules.md'));

/** Conversations, undo copies and the audit log. */
export function stateFolder(environment: Environment): string {
  return xdgFolder(environment, 'XDG_STATE_HOME', '.local/state');
}

/** Programs that panemate installed for the user. */
export function dataFolder(environment: Environment): string {
  return xdgFolder(environment, 'XDG_DATA_HOME', '.local/share');
}

/** Downloads, which can be fetched again. */
export function cacheFolder(environment: Environment): string {
  return xdgFolder(environment, 'XDG_CACHE_HOME', '.cache');
}

/** A file that ships with panemate, such as `shell/panemate.bash`, from the source tree and the bundle alike. */
export function shippedFile(relativePath: string): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'package.json')) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, relativePath);
}

function xdgFolder(environment: Environment, variable: string, fallback: string): string {
  const base = environment[variable];
  // The XDG specification says to ignore a relative path.
  return join(base && isAbsolute(base) ? base : join(homeFolder(environment), fallback), 'panemate');
}

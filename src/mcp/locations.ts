import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { configFolder } from '../config/paths.js';
import type { Environment } from '../core/shell.js';

export function userServerFile(environment: Environment): string {
  return join(configFolder(environment), 'mcp.json');
}

/** The nearest `.mcp.json` from this folder up to the top of its git repository. Outside of one, only this folder's. */
export function projectServerFile(cwd: string): string | undefined {
  const folders = [cwd];
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) folders.push(dirname(folder));
  const top = folders.findIndex((folder) => existsSync(join(folder, '.git')));
  return folders
    .slice(0, Math.max(top, 0) + 1)
    .map((folder) => join(folder, '.mcp.json'))
    .find((path) => existsSync(path));
}

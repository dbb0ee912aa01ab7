import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { configFolder } from '../config/paths.js';
import type { Environment } from '../core/shell.js';
import { foldersUpToRoot } from '../system/project.js';

export function userServerFile(environment: Environment): string {
  return join(configFolder(environment), 'mcp.json');
}

/** The nearest `.mcp.json` from this folder up to the top of its git repository. Outside of one, only this folder's. */
export function projectServerFile(cwd: string): string | undefined {
  return (foldersUpToRoot(cwd) ?? [cwd]).map((folder) => join(folder, '.mcp.json')).find((path) => existsSync(path));
}

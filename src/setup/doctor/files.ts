import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { configFolder, stateFolder } from '../../config/paths.js';
import { loadSecrets, secretsPath } from '../../config/secrets.js';
import type { Environment } from '../../core/shell.js';
import { quotePosix } from '../../terminal/subprocess/quoting.js';
import { type CheckResult, failed, ok } from './check.js';

/** Only their names. */
export function lookAtKeys(environment: Environment): CheckResult {
  const names = Object.keys(loadSecrets(environment));
  return ok(names.join(', ') || 'none; `panemate connect gemini` adds one for a cloud model');
}

/** Nobody else may read keys and conversations, or write settings and tools, which are code. */
export function lookAtModes(environment: Environment): CheckResult {
  const [config, state] = [configFolder(environment), stateFolder(environment)];
  const secret = [secretsPath(environment), state, ...childrenOf(state)].filter((path) => modeOf(path) & 0o077);
  const trusted = [config, ...childrenOf(config), ...childrenOf(join(config, 'tools'))];
  const writable = trusted.filter((path) => modeOf(path) & 0o002);
  const open = [...new Set([...secret, ...writable])];
  if (open.length === 0) return ok('keys and conversations are yours alone');
  return failed(`others have access to ${open.join(', ')}`, `Run \`chmod go-rwx ${open.map(quotePosix).join(' ')}\`.`);
}

function modeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mode ?? 0;
}

function childrenOf(folder: string): string[] {
  const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

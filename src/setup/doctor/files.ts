import { existsSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { configFolder, stateFolder } from '../../config/paths.js';
import { loadSecrets, secretsPath } from '../../config/secrets.js';
import { codeOf } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { quotePosix } from '../../terminal/subprocess/quoting.js';
import { type CheckResult, failed, ok } from './check.js';

/** Only their names. */
export function lookAtKeys(environment: Environment): CheckResult {
  const names = Object.keys(loadSecrets(environment));
  return ok(names.join(', ') || 'none; `panemate connect gemini` adds one for a cloud model');
}

/** Writes a file, since the modes tell nothing of a full or read-only disk. A run under sudo may have taken one subfolder. */
export function lookAtState(environment: Environment): CheckResult {
  const state = stateFolder(environment);
  let nearest = state;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const inner = writeFault(nearest) || nearest !== state ? [] : childrenOf(state).filter(isFolder);
  for (const folder of [nearest, ...inner]) {
    const code = writeFault(folder);
    if (!code) continue;
    const quoted = quotePosix(folder);
    const cures: Record<string, string> = {
      EACCES: `See its owner and mode with \`ls -ld ${quoted}\`, and make it yours to write`,
      ENOSPC: 'Free some space there',
      EDQUOT: 'Free some space there',
      ENOTDIR: 'It is a file. Move it away',
    };
    return failed(
      `${folder} cannot be written (${code}), so conversations, undo copies and the audit log are not saved`,
      `${cures[code] ?? 'Make it writable'}, or set XDG_STATE_HOME to another folder.`,
    );
  }
  return ok(state);
}

function writeFault(folder: string): string | undefined {
  let trial: string | undefined;
  try {
    trial = mkdtempSync(join(folder, '.doctor-'));
    writeFileSync(join(trial, 'file'), 'text');
    return undefined;
  } catch (error) {
    return codeOf(error) ?? 'unknown';
  } finally {
    if (trial) rmSync(trial, { recursive: true, force: true });
  }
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

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function childrenOf(folder: string): string[] {
  return isFolder(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

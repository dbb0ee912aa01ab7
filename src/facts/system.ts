import type { Environment } from '../core/shell.js';
import { textAt } from '../system/names.js';
import { packageManager } from '../system/packages.js';

export function describeSystem(environment: Environment, platform: string, release = '/etc/os-release'): string {
  const named = /^PRETTY_NAME="?([\w ./()-]{1,60})/m.exec(textAt(release))?.[1];
  const system = platform === 'darwin' ? 'macOS' : (named ?? 'Linux');
  const manager = packageManager(environment, platform);
  return `The system is ${system}${manager ? `, and its package manager is ${manager}` : ''}.`;
}

import { delimiter } from 'node:path';
import { findExecutable } from '../command/preflight/executables.js';
import type { Environment } from '../core/shell.js';
import { textAt } from '../system/names.js';

/** A system's own comes before those that can be added to any. */
const MANAGERS = 'apt dnf yum pacman zypper apk emerge xbps-install brew port nix'.split(' ');

export function describeSystem({ PATH = '' }: Environment, platform: string, release = '/etc/os-release'): string {
  const named = /^PRETTY_NAME="?([\w ./()-]{1,60})/m.exec(textAt(release))?.[1];
  const system = platform === 'darwin' ? 'macOS' : (named ?? 'Linux');
  // On macOS, `apt` is a tool of Java's.
  const managers = platform === 'darwin' ? MANAGERS.slice(MANAGERS.indexOf('brew')) : MANAGERS;
  const manager = managers.find((name) => findExecutable(name, PATH.split(delimiter).filter(Boolean)));
  return `The system is ${system}${manager ? `, and its package manager is ${manager}` : ''}.`;
}

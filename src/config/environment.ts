import { delimiter } from 'node:path';
import type { Environment } from '../core/shell.js';

export function currentEnvironment(): Environment {
  return process.env;
}

/** These describe the driver's own pane, so the target shell's values would be wrong here. */
const OWN_PANE = new Set(['TMUX', 'TMUX_PANE', 'TERM', 'COLUMNS', 'LINES']);

/** A pane that tmux starts lacks the user's exports, so the driver takes those of its target shell. */
export function adoptEnvironment(shellEnvironment: Environment): void {
  for (const [name, value] of Object.entries(shellEnvironment)) {
    if (value !== undefined && !OWN_PANE.has(name)) process.env[name] = value;
  }
}

/** Appends folders to the PATH, for this process and those that it starts. */
export function extendPath(folders: readonly string[]): void {
  const missing = folders.filter((folder) => !process.env.PATH?.split(delimiter).includes(folder));
  if (missing.length > 0) process.env.PATH = [process.env.PATH, ...missing].filter(Boolean).join(delimiter);
}

/** Reads a variable, and keeps it from whatever this process starts. */
export function takeVariable(name: string): string | undefined {
  const value = process.env[name];
  delete process.env[name];
  return value;
}

import type { Command } from 'commander';

/** What the definition of a command is handed. An action imports its code only when it runs. */
export interface Definer {
  add(usage: string, description: string, ...examples: string[]): Command;
  finish(exitStatus: number): void;
}

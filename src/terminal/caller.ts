import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Environment, ShellFacts } from '../core/shell.js';
import { ShellDescription } from './shell-description.js';

/** The shell that started this process. */
export interface Caller {
  facts: ShellFacts;
  /** The text on its prompt, for a key. */
  line?: string;
  /** The commands that the key has given for that text, which the user has passed over. */
  seen: string[];
  /** From a shell that is too old for the hooks, and so has no records. */
  last?: { command: string; exitCode: number };
}

/** `from` names a shell whose function or key writes to stdin what no other process can see. */
export function readCaller(from: string | undefined, environment: Environment): Caller {
  const described = new ShellDescription(from ? readFileSync(0, 'utf8') : '');
  const facts: ShellFacts = {
    program: from ?? basename(environment.SHELL || 'bash'),
    cwd: process.cwd(),
    environment,
    ...described.unexported(),
  };
  // `fc -l` puts a tab and a space before the entry. One more space marks a private command.
  const [, status, command] = /^(\d+)\t (\S.*)$/s.exec(described.ofKind('h')[0] ?? '') ?? [];
  const last = command ? { command, exitCode: Number(status) } : undefined;
  return { facts, line: described.ofKind('l')[0], seen: described.ofKind('n').filter(Boolean), last };
}

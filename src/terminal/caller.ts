import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Environment, ShellFacts } from '../core/shell.js';

/** The shell that started this process. */
export interface Caller {
  facts: ShellFacts;
  /** The text on its prompt, for a key. */
  line?: string;
  /** From a shell that is too old for the hooks, and so has no records. */
  last?: { command: string; exitCode: number };
}

/**
 * `from` names a shell whose function or key writes to stdin what no other process can see. Each item there is a
 * letter for its kind, then its text, then NUL.
 */
export function readCaller(from: string | undefined, environment: Environment): Caller {
  const items = from ? readFileSync(0, 'utf8').split('\0') : [];
  const ofKind = (kind: string): string[] => items.filter((item) => item[0] === kind).map((item) => item.slice(1));
  const facts: ShellFacts = {
    program: from ?? basename(environment.SHELL || 'bash'),
    cwd: process.cwd(),
    environment,
    aliases: new Map(ofKind('a').map((pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)])),
    functions: new Set(ofKind('f').flatMap((names) => names.split('\n').filter(Boolean))),
  };
  // `fc -l` puts a tab and a space before the entry. One more space marks a private command.
  const [, status, command] = /^(\d+)\t (\S.*)$/s.exec(ofKind('h')[0] ?? '') ?? [];
  return { facts, line: ofKind('l')[0], last: command ? { command, exitCode: Number(status) } : undefined };
}

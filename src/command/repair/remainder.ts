import { resolve } from 'node:path';
import type { CommandRecord, ShellFacts } from '../../core/shell.js';
import { literalPath } from '../preflight/executables.js';
import { parseCommandLine } from '../syntax/parse.js';
import { changesFolder } from './path.js';

/** What follows the `cd` that took the shell to where it is now, since that `cd` would not work a second time. */
export function remainderOf({ command, cwd }: CommandRecord, facts: ShellFacts): string {
  const isHere = (folder: string): boolean => folder === facts.cwd || folder === facts.environment.PWD;
  if (!cwd || isHere(cwd)) return command;
  let folder = cwd;
  for (const { args } of parseCommandLine(command).commands.filter(changesFolder)) {
    const target = args.at(-1);
    const path = target && literalPath(target, facts);
    if (!path || !target.end) break;
    folder = resolve(folder, path);
    const rest = /^\s*(?:&&|;|\n)\s*(\S.*)/s.exec(command.slice(target.end))?.[1];
    if (rest && isHere(folder)) return rest;
  }
  return command;
}

import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { CommandLine, SimpleCommand } from '../syntax/command.js';
import { WRAPPERS } from '../syntax/wrapper-table.js';
import { brief, change, danger, type RiskFinding } from './finding.js';
import type { Site } from './site.js';

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/(homebrew|local)|\/run\/current-system\/sw)?\/s?bin$/;

/** Rates what a command's name may stand for, other than the usual program of that name. */
export function rateName(command: SimpleCommand, line: CommandLine, site: Site): RiskFinding[] {
  const { name, program, context } = command;
  if (!name) return [];
  if (program === undefined) return [change('runs a program that is known only once the line runs')];
  if (name.text.includes('/')) {
    return SYSTEM_FOLDER.test(posix.dirname(name.text)) ? [] : [change(`runs ${brief(name.text)}`)];
  }
  if (line.functions.includes(program) && context.inFunction && context.background) {
    return [danger('starts copies of itself without end')];
  }
  if (site.facts?.functions.has(program) && context.wrappers.every(findsFunctions)) {
    return [change(`${program} is a function of your shell`)];
  }
  const relative = site.facts?.environment.PATH?.split(':').filter((entry) => !entry.startsWith('/')) ?? [];
  const isLocal = site.folders.some((folder) =>
    relative.some((entry) => existsSync(posix.join(folder, entry, program))),
  );
  return isLocal ? [change(`the PATH may find ${program} in this folder`)] : [];
}

function findsFunctions({ program = '' }: SimpleCommand): boolean {
  return (
    program === 'time' || (WRAPPERS.get(program)?.sameShell === true && program !== 'command' && program !== 'builtin')
  );
}

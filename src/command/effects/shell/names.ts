import { dirname } from 'node:path';
import type { ShellFacts } from '../../../core/shell.js';
import { findExecutable, pathFolders, SYSTEM_FOLDERS } from '../../preflight/executables.js';
import type { SimpleCommand } from '../../syntax/command.js';
import { namesIn } from '../../syntax/flags.js';
import { UnknownProgram } from '../disk.js';
import { isWithin } from '../scope.js';

/** These run their command as it is. */
const PLAIN_WRAPPERS = new Set(namesIn('command builtin and or not nice timeout stdbuf env time xargs sh bash find'));
const OTHER_USER = new Set(namesIn('sudo doas su pkexec run0 runuser'));

/** Why the name may not mean the usual program, run by this user. Completes "cannot be undone: ...". */
export function nameDoubt(command: SimpleCommand, facts: ShellFacts): string | undefined {
  const { name, program, context, args } = command;
  if (!name) return undefined;
  if (!program) return `the program ${name.text} is known only when it runs`;
  if (name.text.includes('/') && !SYSTEM_FOLDERS.includes(dirname(name.text))) return unknownProgram(name.text);
  if (OTHER_USER.has(program)) return `${program} runs it as another user`;
  if (command.wraps && !isPlainWrapper(command)) return unknownProgram(program);
  const skipsFunctions =
    name.text.includes('/') || /^(command|builtin|env)$/.test(context.wrappers.at(-1)?.program ?? '');
  const isAlias = context.aliases.includes(program) && facts.program === 'fish';
  if (facts.functions.has(program) && !skipsFunctions && !isAlias) {
    return `${program} is a function of your shell`;
  }
  const globalAlias = args.find(({ text }) => facts.aliases.has(text) && /^([A-Z]+|\.{3,})$/.test(text));
  if (globalAlias && facts.program === 'zsh') return `${globalAlias.text} may be a global alias`;
  const folder = dirname(locate(name.text, facts) ?? '/');
  return folder === facts.cwd && !SYSTEM_FOLDERS.includes(folder) ? unknownProgram(`./${program}`) : undefined;
}

function isPlainWrapper({ program = '', args, script }: SimpleCommand): boolean {
  if (program === 'sh' || program === 'bash') return args.every(({ text }) => /^-[ceux]+$/.test(text));
  if (program === 'time' || program === 'env') return args.length === 0;
  return PLAIN_WRAPPERS.has(program) && !script;
}

function unknownProgram(name: string): string {
  return new UnknownProgram(name).message;
}

export function isBsd(name: string, facts: ShellFacts): boolean {
  if (process.platform === 'linux') return false;
  const path = locate(name, facts) ?? '/bin';
  return isWithin(path, '/bin') || isWithin(path, '/usr/bin');
}

function locate(name: string, facts: ShellFacts): string | undefined {
  return findExecutable(name, pathFolders(facts));
}

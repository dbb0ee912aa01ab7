import { basename, dirname, join, resolve } from 'node:path';
import { nearest } from '../../core/nearest.js';
import type { ShellFacts } from '../../core/shell.js';
import { namesInFolder, targetStats } from '../../system/names.js';
import { isExecutable } from '../../system/programs.js';
import type { CommandLine, SimpleCommand } from '../syntax/command.js';
import { namesIn, readFlags } from '../syntax/flags.js';
import { SHELLS } from '../syntax/wrapper-table.js';
import { builtinsOf, isBuiltin } from './builtins.js';
import { findExecutable, literalPath, pathFolders, SYSTEM_FOLDERS } from './executables.js';
import { type Suspicion, shown } from './finding.js';
import { preparation } from './prepared.js';

/** These start a file from the PATH, so the shell's own names mean nothing to them. */
const STARTS_FILES = new Set(namesIn('doas env find nice nohup setsid stdbuf sudo timeout xargs'));
/** These look up a name as a shell does. Any other wrapper, such as `npx` or `su`, may know more places. */
const SAME_LOOK_UP = new Set(namesIn('and begin command eval exec noglob not or time watch'));

/** Programs that do the same job under another name. */
const COUNTERPARTS = [
  'python python3',
  'pip pip3',
  'fd fdfind',
  'bat batcat',
  'rg ag grep',
  'open xdg-open',
  'pbcopy wl-copy xclip xsel',
  'ifconfig ip',
  'netstat ss',
  'md5 md5sum',
  'shasum sha256sum',
  'wget curl',
  'dig host nslookup getent',
  'htop top',
  'nvim vim vi',
  'docker podman',
  'apt apt-get dnf yum pacman apk zypper brew',
].map((group) => namesIn(group));

/** The file that would run, or what is wrong with the name. Neither, for the shell's own names and unknowable ones. */
export interface LookUp {
  file?: string;
  problem?: Suspicion;
}

export function lookUpProgram(command: SimpleCommand, line: CommandLine, facts: ShellFacts): LookUp {
  const name = command.name && literalPath(command.name, facts);
  const { wrappers, remote } = command.context;
  // `=ls` and `%1` are the shell's own ways to name a program or a job.
  if (!name || /^[=%]/.test(name) || remote || !wrappers.every(keepsLookUp)) return {};
  const prepared = preparation(command, line, facts);
  const found = name.includes('/') ? byPath(name, command, facts) : byName(name, command, line, facts);
  if (prepared === 'none' || !found.problem)
    return prepared === 'likely' && changesPrograms(command, line) ? {} : found;
  return prepared === 'likely' || name.includes('/') ? {} : { problem: { ...found.problem, sure: false } };
}

/** After these, the program that is installed now may not be the one that runs. */
function changesPrograms(command: SimpleCommand, line: CommandLine): boolean {
  return line.commands
    .slice(0, line.commands.indexOf(command) + 1)
    .some(
      ({ program = '', assignments, args }) =>
        /^(\.|source|alias|eval)$/.test(program) ||
        [...assignments.map(({ name }) => name), ...args.map(({ text }) => text)].some((text) =>
          /^(PATH(=|$)|install$|activate$)/.test(text),
        ),
    );
}

function keepsLookUp({ program = '', args }: SimpleCommand): boolean {
  if (SHELLS.has(program)) return /^(ba|da)?sh$/.test(program) && !readFlags(args).has('-l -i --login');
  if (program === 'sudo' && readFlags(args).has('-i -s --login --shell')) return false;
  return STARTS_FILES.has(program) || SAME_LOOK_UP.has(program);
}

function isPrivileged({ context }: SimpleCommand): boolean {
  return context.wrappers.some(({ program }) => program === 'sudo' || program === 'doas');
}

function byName(name: string, command: SimpleCommand, line: CommandLine, facts: ShellFacts): LookUp {
  const { wrappers } = command.context;
  const starter = wrappers.at(-1)?.program ?? '';
  const shell = wrappers.some(({ program, script }) => script && program !== 'eval') ? 'sh' : facts.program;
  const isShellName = isBuiltin(name, shell) || facts.functions.has(name) || line.functions.includes(name);
  if (isShellName && !STARTS_FILES.has(starter)) return {};

  const folders = [...pathFolders(facts), ...(isPrivileged(command) ? SYSTEM_FOLDERS : [])];
  const file = findExecutable(name, folders);
  if (file) return { file };
  if (STARTS_FILES.has(starter) && (isShellName || facts.aliases.has(name))) {
    return { problem: { sure: true, message: `${starter} cannot run ${shown(name)}, which only the shell knows.` } };
  }
  const local = targetStats(resolve(facts.cwd, name));
  // A folder's name is a `cd` in some shells, and zsh may have an alias for a file's suffix.
  const mayOpen = local?.isDirectory() || (local && facts.program === 'zsh' && !isExecutable(join(facts.cwd, name)));
  const message = `${shown(name)} was not found in this shell.`;
  return { problem: { sure: !mayOpen, message, help: otherWays(name, folders, facts) } };
}

function otherWays(name: string, folders: string[], facts: ShellFacts): string {
  if (isExecutable(join(facts.cwd, name))) return `It is in this folder: write ./${name}.`;
  const offPath = findExecutable(name, [
    ...SYSTEM_FOLDERS,
    join(facts.cwd, 'node_modules/.bin'),
    join(facts.cwd, '.venv/bin'),
  ]);
  if (offPath) return `It is at ${offPath}, which is not on the PATH.`;
  if (isBuiltin(name, 'bash')) return `It is a builtin of bash, and this shell is ${facts.program}.`;
  const counterpart = COUNTERPARTS.find((group) => group.includes(name))?.find((other) =>
    findExecutable(other, folders),
  );
  if (counterpart) return `${counterpart} is installed, and does a like job.`;
  const known = [...facts.aliases.keys(), ...facts.functions, ...builtinsOf(facts.program)];
  // A model takes any name that it is offered, and `ctest` is no slip for `pytest`.
  const others = [...folders.flatMap(namesInFolder), ...known].filter((other) => other !== name);
  const near = nearest(name, others, 1);
  return near ? `The nearest installed name is ${near}.` : 'Use a program that is installed, or install it first.';
}

function byPath(name: string, command: SimpleCommand, facts: ShellFacts): LookUp {
  if (command.context.elsewhere && !name.startsWith('/')) return {};
  const path = resolve(facts.cwd, name);
  // A project's own script only shares its name with a manual page.
  if (isExecutable(path)) return pathFolders(facts).includes(dirname(path)) ? { file: path } : {};
  const status = targetStats(path);
  if (status?.isDirectory()) return {};
  // Root may see and run what this user cannot.
  const sure = !isPrivileged(command);
  if (status) {
    const help = 'Run it through its interpreter, or chmod +x it first.';
    return { problem: { sure, message: `${shown(name)} is not executable.`, help } };
  }
  const near = nearest(basename(path), namesInFolder(dirname(path)));
  const onPath = findExecutable(basename(path), pathFolders(facts));
  const help = near ? `The nearest file there is ${near}.` : onPath && `There is ${onPath}.`;
  return { problem: { sure, message: `${shown(name)} does not exist.`, help } };
}

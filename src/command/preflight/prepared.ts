import type { ShellFacts } from '../../core/shell.js';
import type { CommandLine, SimpleCommand } from '../syntax/command.js';
import { namesIn } from '../syntax/flags.js';

/** These leave every program where it was. */
const INERT = new Set(
  namesIn(`: [ awk basename cat clear cut date df diff dirname du echo false file find grep head hostname id ls mkdir
    printf ps pwd read rm rmdir sleep sort stat tail test tr true uname uniq wc whoami`),
);

/** These are how programs get installed, built or defined. */
const PROVIDES = new Set(
  namesIn(`. abbr alias apk apt apt-get aptitude asdf autoload bash brew bun cargo chmod cmake conda corepack cp curl
    dnf dpkg enable eval export fish_add_path fnm gem go hash install ln make mamba micromamba mise module mv nix-env
    npm nvm pacman pip pip3 pipx pkg pnpm port pyenv rbenv rpm rustup set sh snap source tar unzip uv wget yarn yay
    yum zmodload zsh zypper`),
);

const PROBES = new Set(namesIn('[ command hash test type whence where whereis which'));

/**
 * Whether the line itself may bring about the program of `command`, or looks for it first. After a `cd`, or a program
 * that is not known here, that is `possible`.
 */
export function preparation(
  command: SimpleCommand,
  line: CommandLine,
  facts: ShellFacts,
): 'likely' | 'possible' | 'none' {
  const { input, wrappers } = command.context;
  const before = line.commands.slice(0, line.commands.indexOf(command));
  if ([...before, command].some(({ assignments }) => assignments.some(({ name }) => /^path$/i.test(name)))) {
    return 'likely';
  }
  const earlier = before.filter((other) => !input.pipedFrom.includes(other) && !wrappers.includes(other));
  if (earlier.some((other) => provides(other, facts) || probes(other, command))) return 'likely';
  const isInert = ({ name, program = '', wraps, redirects }: SimpleCommand): boolean =>
    (!name || wraps || INERT.has(program)) &&
    redirects.every(({ effect, target }) => !/overwrite|append/.test(effect) || target.value === '/dev/null');
  return earlier.every(isInert) ? 'none' : 'possible';
}

function provides({ name, program, args }: SimpleCommand, facts: ShellFacts): boolean {
  if (!name) return false;
  if (!program || name.text.includes('/') || facts.functions.has(program)) return true;
  return PROVIDES.has(program) || args.some(({ text }) => /^(install|activate)$/.test(text));
}

function probes({ program = '', args, wraps }: SimpleCommand, command: SimpleCommand): boolean {
  return PROBES.has(program) && !wraps && args.some(({ text }) => text.includes(command.program ?? ''));
}

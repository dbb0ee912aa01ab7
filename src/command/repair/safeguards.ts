import { nearest } from '../../core/nearest.js';
import type { SimpleCommand } from '../syntax/command.js';
import { type Flag, namesIn, readFlags } from '../syntax/flags.js';

/** What holds a command back. A `trial` changes nothing at all, and a `caution` spares something. */
export interface Safeguard {
  kind: 'trial' | 'caution';
  /** As it was typed. */
  text: string;
}

/** As a flag or a variable of any program, less its dashes and underscores. */
const TRIALS = namesIn('dryrun simulate simulation pretend whatif justprint printonly checkonly preview');
const SHORT_TRIALS = namesIn('dry noop noact');
const TURNED_OFF = /^(?:|0|false|no|none|off)$/i;

interface ProgramFlags {
  programs: string;
  subcommands?: string;
  kind: Safeguard['kind'];
  flags: string;
  /** Flags that outweigh them. */
  unless?: string;
}

const BY_PROGRAM: ProgramFlags[] = [
  { programs: 'git', subcommands: 'push clean add rm mv prune reflog', kind: 'trial', flags: '-n' },
  { programs: 'git', subcommands: 'apply', kind: 'trial', flags: '--check --stat' },
  { programs: 'rsync make ninja just rename rclone brew e2fsck sh bash zsh', kind: 'trial', flags: '-n' },
  { programs: 'apt apt-get aptitude', kind: 'trial', flags: '-s --recon' },
  { programs: 'dnf yum', kind: 'trial', flags: '--assumeno' },
  { programs: 'pacman emerge', kind: 'trial', flags: '-p --print' },
  { programs: 'ansible ansible-playbook', kind: 'trial', flags: '-C --check --syntax-check' },
  { programs: 'rm', kind: 'caution', flags: '-i -I --interactive', unless: '-f --force' },
  { programs: 'cp mv', kind: 'caution', flags: '-i -n -b -u --interactive --no-clobber --backup --update' },
  { programs: 'rsync', kind: 'caution', flags: '-b --backup --ignore-existing' },
  { programs: 'git', subcommands: 'push', kind: 'caution', flags: '--force-with-lease', unless: '-f --force' },
  { programs: 'git', subcommands: 'rm', kind: 'caution', flags: '--cached' },
  { programs: 'git', subcommands: 'clean', kind: 'caution', flags: '-i --interactive' },
];

export function safeguardsOf(command: SimpleCommand): Safeguard[] {
  const { program = '', args } = command;
  const words = args.map(({ text }) => text);
  const { flags, operands } = readFlags(args);
  const named = (names?: string): Flag[] => flags.filter(({ name }) => namesIn(names).includes(name));
  const listed = BY_PROGRAM.filter(
    ({ programs, unless }) => namesIn(programs).includes(program) && named(unless).length === 0,
  )
    .filter(
      ({ subcommands }) =>
        !subcommands || operands.some(({ text }) => nearest(text, namesIn(subcommands), text.length > 2 ? 1 : 0)),
    )
    .flatMap(({ kind, flags: names }) => named(names).map(({ name }) => ({ kind, text: name })));
  const trials = [...words.filter((word) => /^-|=/.test(word)), ...variablesOf(command)].filter(asksForTrial);
  return [...trials.map((text): Safeguard => ({ kind: 'trial', text })), ...listed];
}

/** Each as `NAME=value`: those of the line that reach the program. sudo clears what is set before it. */
export function variablesOf(command: SimpleCommand): string[] {
  const chain = [...command.context.wrappers, command];
  const clears = ({ program, args }: SimpleCommand): boolean =>
    (program === 'sudo' || program === 'doas') && !readFlags(args).has('-E --preserve-env');
  return chain
    .slice(chain.findLastIndex(clears) + 1)
    .flatMap(({ assignments }) => assignments)
    .map(({ name, values }) => `${name}=${values.map(({ text }) => text).join(' ')}`);
}

/** A mistyped one counts too, since the slip may be why the command failed. */
function asksForTrial(word: string): boolean {
  const [name = '', value = '1'] = word.split('=');
  const letters = name.replace(/[-_]/g, '').toLowerCase();
  const isTrial = SHORT_TRIALS.includes(letters) || /^(?!no).*dryrun$/.test(letters) || nearest(letters, TRIALS, 1);
  return !!isTrial && !TURNED_OFF.test(value);
}

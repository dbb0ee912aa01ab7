import type { SimpleCommand, Word, WordPart } from '../syntax/command.js';
import { namesIn } from '../syntax/flags.js';

/** Programs whose output is paths, names or numbers, and not text that the line or a file chooses. */
const LISTERS = new Set(
  namesIn(`find fd ls locate pwd which command type realpath readlink dirname id whoami hostname uname nproc date seq
    pgrep pidof wc tty docker kubectl brew`),
);
const GIT_LISTERS = /^(ls-files|rev-parse|rev-list|merge-base|describe|branch|tag|--name-only|-l)$/;
const FILTERS = new Set(namesIn('head tail sort uniq grep cut xargs'));
const COUNTERS = new Set(namesIn('wc nproc date seq id stat du getconf pgrep'));
const WELL_KNOWN = /^(HOME|PWD|OLDPWD|USER|LOGNAME|UID|SHELL|HOSTNAME|TMPDIR|PPID|RANDOM|XDG_\w+|[$?#!])$/;

function lists({ program = '', args }: SimpleCommand): boolean {
  if (program === 'git') return args.some((word) => GIT_LISTERS.test(word.text));
  if (program === 'grep' || program === 'rg') return args.some((word) => /^-\w*[lL]|^--files/.test(word.text));
  return LISTERS.has(program) && !args.some((word) => /^(-printf|\+.*-[a-z]|--format)/.test(word.text));
}

/** Whether the part could turn out to be any text at all, such as a flag or the name of a key file. */
export function isOpaque(part: WordPart): boolean {
  if (part.kind === 'variable') return !WELL_KNOWN.test(part.name);
  if (part.kind !== 'output') return part.kind === 'unknown';
  const [first, ...rest] = part.commands;
  return !first || !lists(first) || !rest.every((command) => lists(command) || FILTERS.has(command.program ?? ''));
}

export function printsNumber({ program = '', args }: SimpleCommand): boolean {
  return COUNTERS.has(program) || (program === 'grep' && args.some((word) => /^-\w*c/.test(word.text)));
}

export function isNumeric(word: Word): boolean {
  return word.parts.every((part) => {
    if (part.kind !== 'output') return part.kind === 'number' || /^[-\d]+$/.test(part.text);
    const last = part.commands.at(-1);
    return last !== undefined && printsNumber(last);
  });
}

/** Whether one word may stand for many files. */
export function isMany(word: Word): boolean {
  const lone = (command: SimpleCommand): boolean =>
    /^(date|pwd|mktemp|basename|dirname|whoami|hostname)$/.test(command.program ?? '');
  return word.parts.some(
    (part) =>
      part.kind === 'glob' || (part.kind === 'output' && !(part.commands.length > 0 && part.commands.every(lone))),
  );
}

import type { SimpleCommand } from './syntax/command.js';
import { namesIn } from './syntax/flags.js';
import { parseCommandLine } from './syntax/parse.js';
import { SHELLS } from './syntax/wrapper-table.js';

interface Pager {
  programs: string;
  /** Some argument must fit for the program to page. */
  pages?: RegExp;
  /** An argument that shows that the choice has been made. */
  chosen?: RegExp;
  /** A flag that goes after the name, or an assignment that goes before it. */
  off: string;
}

const GIT_PAGES =
  /^(log|diff|show|blame|annotate|grep|shortlog|reflog|whatchanged|range-diff|branch|tag|--list|-l|list)$/;

/** The first entry that fits is used. */
const PAGERS: Pager[] = [
  { programs: 'git', pages: /^(help|--help)$/, off: 'MANPAGER=cat' },
  { programs: 'git', pages: GIT_PAGES, off: '--no-pager' },
  { programs: 'man', chosen: /^(-P|--pager|-[kfw]$)/, off: 'MANPAGER=cat' },
  { programs: 'systemctl', pages: /^(status|show|cat|help|list-.*|--failed|--all|--type.*|-t|)$/, off: '--no-pager' },
  { programs: 'journalctl', off: '--no-pager' },
  {
    programs: 'loginctl networkctl resolvectl coredumpctl machinectl busctl systemd-analyze systemd-cgls',
    off: '--no-pager',
  },
  { programs: 'timedatectl localectl', pages: /^list-/, off: '--no-pager' },
  { programs: 'jj', pages: /^(log|diff|show|status|st|evolog)$/, off: '--no-pager' },
  { programs: 'hg', pages: /^(log|diff|status|annotate|help)$/, chosen: /^--pager/, off: '--pager=never' },
  { programs: 'bat batcat', chosen: /^(--paging|--pager|-P$|-pp$|cache$)/, off: '--paging=never' },
  { programs: 'psql', pages: /^(-c|--command.*|-l|--list|-f|--file.*)$/, chosen: /pager/, off: '--pset=pager=off' },
  { programs: 'gh', pages: /^(view|diff|list|status|api|checks|search)$/, off: 'GH_PAGER=cat' },
  { programs: 'aws', pages: /^(describe|list|get)-/, chosen: /^--no-cli-pager$/, off: 'AWS_PAGER=cat' },
  { programs: 'dpkg', pages: /^(-l|--list)$/, off: 'DPKG_PAGER=cat' },
  { programs: 'pydoc pydoc3 nmcli', off: 'PAGER=cat' },
];

/** These hand the terminal on, and leave the arguments alone. */
const PLAIN_WRAPPERS = new Set(namesIn('sudo doas env command time timeout nice and or not'));

/** The command with the pager turned off for each program in it that would open one. Nothing else changes. */
export function withoutPager(command: string, shellProgram: string): string {
  if (!SHELLS.has(shellProgram)) return command;
  const line = parseCommandLine(command);
  if (line.errors.length > 0) return command;
  const insertions = line.commands
    .filter(({ program = '' }) => !line.functions.includes(program))
    .flatMap((simple) => insertionFor(simple, shellProgram) ?? []);
  return insertions
    .sort((a, b) => b.at - a.at)
    .reduce((text, { at, added }) => text.slice(0, at) + added + text.slice(at), command);
}

/** Whether `withoutPager` may have put this flag after the program's name. */
export function turnsPagerOff(program: string, flag: string): boolean {
  return PAGERS.some(({ programs, off }) => off === flag && namesIn(programs).includes(program));
}

function insertionFor(command: SimpleCommand, shellProgram: string): { at: number; added: string } | undefined {
  const { name, context, assignments, span } = command;
  if (context.captured || context.inFunction || name?.end === undefined) return undefined;
  if (!context.wrappers.every(({ program = '' }) => PLAIN_WRAPPERS.has(program))) return undefined;
  const off = pagerOf(command)?.off;
  if (!off || assignments.some((assignment) => assignment.name.endsWith('PAGER'))) return undefined;
  if (off.startsWith('-')) return { at: name.end, added: ` ${off}` };
  // csh has no assignments before a command, and sudo would drop one.
  return span && !shellProgram.endsWith('csh') ? { at: span.start, added: `${off} ` } : undefined;
}

function pagerOf({ program = '', args }: SimpleCommand): Pager | undefined {
  const texts = args.map((word) => word.text);
  const deciding = program === 'git' ? gitDeciders(texts) : texts.length > 0 ? texts : [''];
  const pager = PAGERS.find(
    ({ programs, pages }) =>
      namesIn(programs).includes(program) && (!pages || deciding.some((text) => pages.test(text))),
  );
  return texts.some((text) => text === pager?.off || pager?.chosen?.test(text)) ? undefined : pager;
}

/** The words that say whether git pages: its subcommand, or the action of `stash` and `config`. */
function gitDeciders(texts: string[]): string[] {
  const at = texts.findIndex(
    (text, index) => !text.startsWith('-') && !/^(-[Cc]|--git-dir|--work-tree)$/.test(texts[index - 1] ?? ''),
  );
  const [subcommand = '', ...rest] = at < 0 ? [] : texts.slice(at);
  if (texts.slice(0, at).some((text) => /^(-[pP]|--paginate)$/.test(text))) return [];
  if (rest[0] === '--help') return rest;
  if (subcommand === 'stash') return rest.slice(0, 1);
  if (subcommand === 'config') return rest;
  const names = rest.some((text) => !text.startsWith('-'));
  const lists = rest.some((text) => /^(-l|--list|--contains|--(no-)?merged|--sort|--points-at)$/.test(text));
  return /^(branch|tag)$/.test(subcommand) && names && !lists ? [] : [subcommand];
}

import type { Process } from './processes.js';

type Program = Pick<Process, 'name' | 'args'>;

const SHELL = /^(?:(?:ba|da|a|z|k|mk|ya)?sh|fish)$/;
const EDITOR = /^(?:n?vim?(?:\.\w+)?|view|vimdiff|nano|pico|emacs.*|micro|hx|kak|joe|mcedit|(?:sensible-)?editor)$/;
const PAGER = /^(?:less|more|most|(?:sensible-)?pager|moar|ov)$/;

/** Programs that put a shell of another host, container or user in the pane, with the arguments that make them. */
const RELAYS: readonly [name: RegExp, args: RegExp][] = [
  [/^(?:ssh|autossh|sshpass|mosh|mosh-client|et|telnet|su|script|tmux|screen|chroot|nsenter)$/, /^/],
  [
    /^(?:docker|docker-compose|podman|nerdctl|kubectl|oc)$/,
    /\battach\b|\bexec\b|\brun\b.* -(?:\w*[it]\b|-interactive)/,
  ],
  [/^(?:lxc|incus|adb|multipass|limactl|machinectl|vagrant|gcloud|distrobox|toolbox)$/, /\b(?:exec|shell|ssh|enter)\b/],
  [/^(?:sudo|doas|run0)$/, /^(?:-u \S+ ?|-\w+ ?)*(?:(?:\S*\/)?(?:su\b.*|(?:ba|da|z|fi)?sh(?: -\S+)*))?$/],
];

export interface Repl {
  name: string;
  /** The process, where it is on this machine. */
  program: RegExp;
  prompt: RegExp;
  /** The prompt for the rest of a statement. */
  more: RegExp;
  /** Keys that drop an unfinished statement where Ctrl-C does not, to be tried in order. */
  discards?: readonly string[];
}

/** No statement may hold `^`, so each closes one kind of quote or block and then fails to parse. */
const SQLITE_DISCARDS = ['', "'", '"', '`', ']', '*/'].flatMap((closer) => [`${closer}^;\r`, '^;END;\r']);

const REPLS: readonly Repl[] = [
  { name: 'python', program: /^(?:python|pypy)/i, prompt: /^>>> $/, more: /^\.\.\. +$/ },
  { name: 'ipython', program: /^i?python/i, prompt: /^In \[\d+\]: $/, more: /^ +\.\.\.: +$/ },
  { name: 'pdb', program: /^python|^pytest/i, prompt: /^(?:\(Pdb\)|ipdb>) $/, more: /^\.\.\. +$/ },
  { name: 'psql', program: /^psql$/, prompt: /^[\w-]+=[*!]?[#>] $/, more: /^[\w-]+[-'"($][*!]?[#>] $/ },
  { name: 'sqlite3', program: /^sqlite3?$/, prompt: /^sqlite> $/, more: /^.{0,3}\.\.\.> $/, discards: SQLITE_DISCARDS },
  { name: 'mysql', program: /^(?:mysql|mariadb)$/, prompt: /^(?:mysql|MariaDB \[.*\])> $/, more: /^ +[-'"`]> $/ },
  { name: 'redis-cli', program: /^redis-cli$/, prompt: /^[\w.-]+:\d+(?:\[\d+\])?> $/, more: /^> $/ },
  { name: 'irb', program: /^(?:irb|ruby)/, prompt: /^irb\(.*\):\d+(?::0)?> $/, more: /^irb\(.*\):[\d:]+[*"'] +$/ },
  { name: 'gdb', program: /^gdb$/, prompt: /^\(gdb\) $/, more: /^ ?>$/ },
  { name: 'node', program: /^node$/, prompt: /^> $/, more: /^(?:\.{3,}|\|) $/ },
];

/** A shell that reads commands from the keyboard, not from a script. */
export function isInteractiveShell({ name, args }: Program): boolean {
  const rest = args.join(' ').replace(/(?:--rcfile|--init-file|[-+][oO]) \S+|(?:--init-command|-C) .*/gs, '');
  return SHELL.test(name) && rest.split(' ').every((word) => /^$|^--|^[-+][^c]*$/.test(word));
}

export function isRelay({ name, args }: Program): boolean {
  return RELAYS.some(([names, pattern]) => names.test(name) && pattern.test(args.join(' ')));
}

export function isEditor({ name }: Program): boolean {
  return EDITOR.test(name);
}

export function isPager({ name }: Program): boolean {
  return PAGER.test(name);
}

export function isPanemate({ name, args }: Program): boolean {
  return [name, args[0] ?? ''].some((word) => /(?:^|\/)panemate(?:\.js)?$/.test(word));
}

/** The REPL whose prompt this is. Behind a relay there is no process to go by, and `> ` could be anything. */
export function findRepl(cursorLine: string, job: readonly Program[] | undefined): Repl | undefined {
  if (!job) return REPLS.find(({ prompt }) => prompt.test(cursorLine) && !prompt.test('> '));
  const running = REPLS.filter(({ program }) => job.some(({ name }) => program.test(name)));
  return running.find(({ prompt }) => prompt.test(cursorLine)) ?? running.find(({ more }) => more.test(cursorLine));
}

// The names that exist here, read from files and from the error, since a rule runs nothing.
import { readdirSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { namesInFolder, targetStats, textAt } from '../../system/names.js';
import { gitFoldersOf, repositoryOf } from '../../system/project.js';
import { userTextAt } from '../../system/read-file.js';
import { findExecutable, pathFolders } from '../preflight/executables.js';
import type { SimpleCommand } from '../syntax/command.js';
import { mentions } from './failed-line.js';
import { RUNS_SCRIPTS } from './signs.js';

const TASK = /^ {0,2}\w[\w.-]*(?=[^:=\n]*:(?!=))|(?<=(?:[tT]ask|\bdef|function|exports)\W{1,3})\w(?:[\w:-]*\w)?/gm;
const USUAL_SHARES = '/usr/local/share:/usr/share';
const COMPLETIONS = [
  'fish/completions/%.fish',
  'fish/vendor_completions.d/%.fish',
  'zsh/site-functions/_%',
  'zsh/vendor-completions/_%',
];
/** fish's `-a 'push pull'`, and zsh's `'push:Send a file'`. */
const COMPLETED =
  /(?<= -[a-z]?a )[a-z][\w-]*(?= |$)|(?<= -[a-z]?a ['"])[a-z][\w -]*(?=['"])|(?<=^\s*['"])[a-z][\w-]*(?=:)/gm;

/** The scripts of `package.json`, or the tasks in a file that is named after the program: `Makefile`, `gulpfile.js`. */
export function projectNames({ program = '' }: Pick<SimpleCommand, 'program'>, cwd: string): string[] {
  if (RUNS_SCRIPTS.has(program)) return Object.keys(packageOf(cwd).scripts ?? {});
  const isOwn = (name: string): boolean => name.toLowerCase().split('.')[0] === `${program}file`;
  const files = program === 'docker' || program === 'gem' ? [] : namesInFolder(cwd).filter(isOwn);
  return files.flatMap((name) => userTextAt(join(cwd, name)).match(TASK) ?? []);
}

export function packageOf(cwd: string): Record<string, object | undefined> {
  try {
    return { ...JSON.parse(userTextAt(join(cwd, 'package.json'))) };
  } catch {
    return {};
  }
}

/** Branches, tags and remotes. */
export function repositoryNames(cwd: string): string[] {
  const [, store] = gitFoldersOf(repositoryOf(cwd) ?? cwd);
  const refs = [...looseRefs(store), ...(textAt(join(store, 'packed-refs')).match(/(?<= refs\/)\S+/g) ?? [])];
  const branches = refs.flatMap((ref) => {
    const [, local, remote, branch = ''] = /^(?:heads|tags)\/(.+)|^remotes\/([^/]+\/(.+))/.exec(ref) ?? [];
    return local ?? (remote ? [remote, branch] : []);
  });
  return [...branches, ...remoteNames(cwd)];
}

export function remoteNames(cwd: string): string[] {
  const [, store] = gitFoldersOf(repositoryOf(cwd) ?? cwd);
  return textAt(join(store, 'config')).match(/(?<=^\[remote ")[^"]+/gm) ?? [];
}

export function currentBranch(cwd: string): string | undefined {
  const [own] = gitFoldersOf(repositoryOf(cwd) ?? cwd);
  return /refs\/heads\/(.+)/.exec(textAt(join(own, 'HEAD')))?.[1];
}

function looseRefs(store: string): string[] {
  try {
    const refs = readdirSync(join(store, 'refs'), { recursive: true, encoding: 'utf8' });
    return refs.filter((ref) => targetStats(join(store, 'refs', ref))?.isFile());
  } catch {
    return [];
  }
}

/** Where an error lists choices: between commas or bars, down the first column, or after `parent` in a usage text. */
export function listedNames(output: string[], parent: string): string[] {
  const rows = output.map((row) => row.replace(/[«„]\s?(\S+?)\s?[»“]|[»‘](\S+?)[«’]/g, "'$1$2'"));
  return rows.flatMap((row) => {
    const series = row.match(/(?<![\w:-])[\w:-]+(?:['"`]?(?:,| *\|) *['"`]?[\w:-]+)+/g) ?? [];
    const column = /^\s+(?:[*-] )?[^\w\s-]?\s?(\w[\w:-]*)\s?[^\w\s]?(?:,?\s*$|\s\s|\t| [-:#(])/.exec(row)?.[1];
    // git spells some usage texts `git bisect--helper --bisect-reset`.
    const usage = /^(?:--\w+ --\w+-| (?:\[-\S+ )*[[(]? ?)([a-z][\w-]*)/.exec(row.split(parent)[1] ?? '')?.[1];
    return [...series, column, usage].join(' ').match(/[a-z](?:[\w:-]*\w)?/gi) ?? [];
  });
}

export function listedFlags(output: string[]): string[] {
  return output.flatMap((row) => row.replaceAll('[no-]', '').match(/--\w[\w-]+|(?<=^\s+)-[a-z][\w-]{2,}/g) ?? []);
}

/** The words that the program's completion file offers, which is all that many a program installs about itself. */
export function completedNames(command: SimpleCommand, facts: ShellFacts): string[] {
  return (completionsOf(command, facts).match(COMPLETED) ?? []).flatMap((words) => words.split(' '));
}

/** Those of the manual page, and of the completion file: fish's `-l long` and `-o old`, and zsh's `--long[`. */
export async function documentedFlags(command: SimpleCommand, facts: ShellFacts): Promise<string[]> {
  // fish's `-n` makes a flag that of one subcommand.
  const rows = completionsOf(command, facts)
    .split('\n')
    .filter((row) => !/ -n /.test(row) || mentions(row, command.args[0]?.text ?? ''));
  const completed = [...rows.join('\n').matchAll(/ -([lo]) ['"]?(\w[\w-]+)|(--\w[\w-]+)=?\}?'?\[/g)].map(
    ([, kind, name, whole]) => whole ?? (kind === 'l' ? `--${name}` : `-${name}`),
  );
  return [...(await manualNames(command, facts)).filter((name) => name.startsWith('-')), ...completed];
}

function completionsOf({ program = '' }: SimpleCommand, facts: ShellFacts): string {
  const file = findExecutable(program, pathFolders(facts));
  if (!file) return '';
  const shares = [join(dirname(file), '../share'), ...(facts.environment.XDG_DATA_DIRS || USUAL_SHARES).split(':')];
  return shares
    .filter(isAbsolute)
    .flatMap((share) => COMPLETIONS.map((path) => userTextAt(join(share, path.replace('%', program)))))
    .join('\n');
}

/** The flags of the program's manual page, and the first word of each other entry. */
export async function manualNames({ program = '', args }: SimpleCommand, facts: ShellFacts): Promise<string[]> {
  const file = findExecutable(program, pathFolders(facts));
  if (!file) return [];
  const [{ findPage, manualRoots }, { documentedIn }] = await Promise.all([
    import('../manual/pages.js'),
    import('../preflight/documented.js'),
  ]);
  const roots = manualRoots(facts.environment, file);
  const page = (await findPage(`${program}-${args[0]?.text}`, roots)) ?? (await findPage(program, roots));
  return page
    ? [...documentedIn(page).named, ...page.entries.flatMap(({ tag }) => /^[a-z][\w-]*/.exec(tag) ?? [])]
    : [];
}

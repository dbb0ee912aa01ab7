import { join } from 'node:path';
import { type GitCall, GitError, gitLine, gitNames, type NameQuery } from '../../system/git.js';
import type { Word } from '../syntax/command.js';
import { type Arguments, namesIn, readFlags } from '../syntax/flags.js';
import type { Call } from './call.js';
import { printsMatches } from './file-roles.js';
import { brief } from './finding.js';
import { repositoryRunsProgram } from './git-programs.js';
import { pathOf } from './site.js';
import { type Shown, type Visibility, WHY_HIDDEN } from './visibility.js';

type Query = [NameQuery, ...args: string[]];

/** For a line whose choice of files cannot be repeated. */
const ALL_FILES: Query[] = [
  ['ls-files', '--', ':/'],
  ['log', '--all', '--reflog', '-m'],
];

const PATCH = `-p -u -U -c -W -L --patch --unified --cc --dd --remerge-diff --diff-merges --patch-with-stat
  --patch-with-raw --binary --word-diff --color-words --function-context --check`;
const SUMMARY = `-s --no-patch --stat --shortstat --numstat --dirstat --compact-summary --summary --raw --name-only
  --name-status --quiet`;

/** The flags that choose commits and files. No other is passed on, since one could write a file or start a program. */
const CHOOSING = {
  values: '-n -S -G --max-count --skip --since --after --until --before --author --committer --grep --diff-filter',
  switches: `--cached --staged --merge-base --all --branches --tags --remotes --reflog --walk-reflogs -g --first-parent -m
    -c --cc --merges --no-merges --full-diff --follow --root -r -i -E -F -P --pickaxe-regex --pickaxe-all --invert-grep`,
};
const MATCHING = {
  values: '-e',
  switches: `--cached -i -w -v -E -F -P -G -a --ignore-case --word-regexp --invert-match --extended-regexp
    --fixed-strings --perl-regexp --text --untracked --no-index --no-exclude-standard --recurse-submodules`,
};
const STASHED = { values: '', switches: '-u --include-untracked --only-untracked' };
/** These bring in files that the flags above would not. */
const WIDENING = '-f --not --stdin --glob --boundary --batch --batch-command --dd --diff-merges --remerge-diff';

/** The first private file whose text git would print from its index or history. git is asked for the names alone. */
export async function privateFileInGit(
  call: Call,
  visibility: Visibility,
  deadline: number,
): Promise<Shown | undefined> {
  const { program, leading, site } = call;
  if (program !== 'git' || !site.facts || !printsContents(call)) return undefined;
  const { cwd, environment } = site.facts;
  try {
    for (const start of site.folders) {
      const folder = leading.valuesOf('-C').reduce((at, word) => pathOf(word, site, at), start);
      for (const name of await namesShown(call, { folder, cwd, environment, deadline })) {
        // `git grep` puts the revision first.
        const hidden = visibility.whyPrivate(join(folder, name.replace(':', '/')));
        if (hidden) return { hidden, reason: `prints ${brief(name)}, which ${WHY_HIDDEN[hidden]}` };
      }
    }
    return undefined;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    // Where even `ls-files` fails there is no repository, and the command will fail too.
    if (!error.timedOut) return undefined;
    return { hidden: 'credentials', reason: 'prints more of the repository than can be checked for credentials' };
  }
}

function printsContents(call: Call): boolean {
  // Not `args.has`, which would take `--color` for the start of `--color-words`.
  const has = (names: string): boolean => call.args.flags.some(({ name }) => namesIn(names).includes(name));
  const [subcommand = '', action] = call.operands;
  if (/^(diff|show|range-diff)$/.test(subcommand)) return has(PATCH) || !has(SUMMARY);
  if (/^(log|whatchanged|reflog|diff-(tree|files|index))$/.test(subcommand)) return has(PATCH);
  if (subcommand === 'stash') return /^(show|list)$/.test(action ?? '') && has(PATCH);
  if (subcommand === 'status') return has('-v --verbose');
  if (subcommand === 'cat-file') return !has('-t -s -e --batch-check');
  if (subcommand === 'format-patch') return has('--stdout');
  return subcommand === 'grep' && printsMatches(call);
}

async function namesShown(call: Call, where: GitCall): Promise<string[]> {
  const namesBy = async (queries: Query[]): Promise<string[]> =>
    (await Promise.all(queries.map((query) => gitNames(where, ...query)))).flat();
  try {
    // A look at the working files would start the repository's own filters.
    const queries = repositoryRunsProgram(call) ? undefined : await queriesFor(call, where);
    if (queries) return await namesBy(queries);
  } catch (error) {
    if (!(error instanceof GitError) || error.timedOut) throw error;
    if (call.operands[0] === 'grep' && error.status === 1) return [];
  }
  return namesBy(ALL_FILES);
}

/** Undefined where only a look at all files will do. */
async function queriesFor({ leading, operands }: Call, where: GitCall): Promise<Query[] | undefined> {
  const [subcommand = '', action] = operands;
  const words = leading.operands.slice(subcommand === 'stash' ? 2 : 1);
  if (!words.every(isKnown) || leading.has('--git-dir --work-tree')) return undefined;
  const kept = subcommand === 'grep' ? MATCHING : subcommand === 'stash' && action === 'show' ? STASHED : CHOOSING;
  const args = readFlags(words, { values: `${kept.values} ${kept === MATCHING ? '-A -B -C' : '-L'}`, attached: '-U' });
  // git must never take an operand for a flag.
  if (args.has(WIDENING) || args.operands.some(({ text }) => text.startsWith('-'))) return undefined;
  const counts = kept === CHOOSING ? words.flatMap(({ text }) => /^-\d+$/.exec(text) ?? []) : [];
  const flags = [...counts, ...keptFlags(args, kept)];
  const chosen = args.operands.map(({ text }) => text);
  if (args.separatorAt !== undefined) chosen.splice(args.separatorAt, 0, '--');

  switch (subcommand) {
    case 'grep':
      return [['grep', ...flags, ...chosen]];
    case 'status':
      // A second `-v` adds what is not staged.
      return args.flags.length > 1 ? [['diff', '--cached'], ['diff']] : [['diff', '--cached']];
    case 'stash':
      return [[action === 'show' ? 'stash show' : 'stash list', ...flags, ...chosen]];
    case 'diff':
    case 'diff-files':
    case 'diff-index':
    case 'diff-tree':
      return [[subcommand, ...flags, ...chosen]];
    case 'log':
    case 'whatchanged':
      // `-L` names its file, and is judged as any path is.
      return args.has('-L') ? [] : [['log', ...flags, ...chosen]];
    case 'show':
    case 'cat-file':
      return objectQueries(subcommand, flags, chosen, where);
    default:
      return undefined;
  }
}

/** `HEAD:.env` is judged as any path is. A file that is named by its hash has to be looked for. */
async function objectQueries(subcommand: string, flags: string[], chosen: string[], where: GitCall): Promise<Query[]> {
  const rest = chosen.filter((text) => !/^[^:]*:[^(!^/]/.test(text));
  const blobs: string[] = [];
  for (const hash of rest.filter((text) => /^[\da-f]{4,}$/i.test(text))) {
    if (await gitLine(where, 'rev-parse', '--verify', '--quiet', `${hash}^{blob}`)) blobs.push(hash);
  }
  const commits = rest.filter((text) => !blobs.includes(text));
  const showsCommits = subcommand === 'show' && (commits.length > 0 || chosen.length === 0);
  return [
    ...blobs.map((hash): Query => ['log', '--all', '--reflog', `--find-object=${hash}`]),
    ...(showsCommits ? [['show', ...flags, ...commits] satisfies Query] : []),
  ];
}

function keptFlags({ flags }: Arguments, kept: typeof CHOOSING): string[] {
  const names = namesIn(`${kept.values} ${kept.switches}`);
  return flags
    .filter(({ name }) => names.includes(name))
    .flatMap(({ name, value }) =>
      !value ? name : name.startsWith('--') ? `${name}=${value.text}` : [name, value.text],
    );
}

/** git matches a glob itself, and no more narrowly than the shell. */
function isKnown({ parts }: Word): boolean {
  return parts.every(({ kind }) => kind === 'text' || kind === 'glob');
}

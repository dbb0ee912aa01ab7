// Git names a word that is no branch, tag or remote of the repository.
import type { SimpleCommand, Word } from '../syntax/command.js';
import { namesIn } from '../syntax/flags.js';
import { isNamedIn, openingOf } from './blame.js';
import { escaped, type FailedLine, pathStats, type Repair, repairOf, withName, withWord } from './failed-line.js';
import { synonymAmong } from './meaning.js';
import { remoteNames, repositoryNames } from './names.js';
import { differInNumbers, haveSameLetters, meantAmong } from './slips.js';

const TAKES_REFS = namesIn('checkout switch merge rebase push pull fetch log show diff reset cherry-pick revert');
/** Only the word after these exists already. A later one is a new name or an address. */
const TAKES_ONE = /^(?:branch -[umM]|remote (?:show|[gs]et-url|rename|prune|remove|rm))$/;
const DELETES = /^(?:-[dDM]|--delete|--hard|remove|rm)$/;
/** The word after these is a new name, or no name. */
const NAMING_FLAG = /^(?:-[bBcCmSG]|--orphan|--grep|--author)$/;
/** `main..topic`, `topic~2`. */
const AROUND_NAMES = /\.{2,3}|[~^][~^\d]*$/;

interface UnknownName {
  word: Word;
  /** The part of the word that names nothing. */
  name: string;
  /** What might stand there. */
  names: string[];
}

export function mistypedGitName(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const typed = command.args.map(({ text }) => text);
  const deletes = typed.some((word) => DELETES.test(word));
  for (const { word, name, names } of unknownGitNames(command, failed)) {
    // `topic2` is another branch than `topic1`.
    const others = names.filter((other) => !differInNumbers(name, other));
    const meant = haveSameLetters(name.toUpperCase(), 'HEAD')
      ? typed[0] !== 'remote' && 'HEAD'
      : (synonymAmong(name, others) ??
        meantAmong(name, others, name.length > 5 ? 2 : 1, false) ??
        (!typed.includes('push') && withPrefix(name, others)));
    if (!meant || (deletes && !haveSameLetters(name.toLowerCase(), meant.toLowerCase()))) continue;
    const source = word.text.replace(name, () => escaped(meant));
    return repairOf(withWord(failed.text, word, source), `the repository has ${meant}, and no ${name}`);
  }
  return undefined;
}

/** `git push origin/main`. */
export function joinedRemote({ program, args }: SimpleCommand, failed: FailedLine): Repair | undefined {
  const [verb, word, other] = args.filter(({ text }) => !text.startsWith('-'));
  if (program !== 'git' || verb !== args[0] || !/^(?:push|pull|fetch)$/.test(verb?.text ?? '')) return undefined;
  const [, remote = '', branch = ''] = /^([^/]+)\/(\w.*)/.exec(word?.value ?? '') ?? [];
  const isJoined =
    word && !other && isNamedIn(openingOf(failed), word) && remoteNames(failed.facts.cwd).includes(remote);
  return repairOf(isJoined && withName(failed.text, word, [remote, branch]), 'the remote and the branch are two words');
}

/** The words that git's error names and that are no branch, tag, remote or file. */
export function unknownGitNames({ program, args }: SimpleCommand, failed: FailedLine): UnknownName[] {
  // With a flag such as -C before the subcommand, the repository may be another one.
  const [subcommand = '', action = ''] = args.map(({ text }) => text);
  const words = TAKES_ONE.test(`${subcommand} ${action}`)
    ? args.slice(2, 3)
    : TAKES_REFS.includes(subcommand) || (subcommand === 'branch' && DELETES.test(action))
      ? args.slice(1).filter((_, at) => !NAMING_FLAG.test(args[at]?.text ?? ''))
      : [];
  // `git branch -m NAME` names the current branch anew.
  if (program !== 'git' || words.length === 0 || (/^-m$/i.test(action) && args.length < 4)) return [];
  const names = (subcommand === 'remote' ? remoteNames : repositoryNames)(failed.facts.cwd);
  return words
    .filter((word) => isNamedIn(openingOf(failed), word) && !pathStats(word, failed))
    .map((word) => ({ word, parts: word.text.split(AROUND_NAMES).filter(Boolean) }))
    .filter(({ parts }) => parts.every((part) => /^\w[\w-]*(?:[./][\w-]+)*$/.test(part)))
    .flatMap(({ word, parts }) =>
      parts.filter((name) => name !== 'HEAD' && !names.includes(name)).map((name) => ({ word, name, names })),
    );
}

/** `feature/login` for `login`. Its copy on a remote is no rival. */
function withPrefix(name: string, names: string[]): string | undefined {
  const longer = names.filter((other) => other.endsWith(`/${name}`));
  const [only, rival] = new Set(longer.filter((one) => !longer.some((other) => one.endsWith(`/${other}`))));
  return rival ? undefined : only;
}

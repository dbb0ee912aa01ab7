import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { targetStats, textAt } from '../../system/names.js';
import { gitFoldersOf, repositoryOf } from '../../system/project.js';
import { escaped, type FailedLine, mentions, type Repair, withWord } from './failed-line.js';
import { NO_SUCH_REF } from './signs.js';
import { haveSameLetters, likeliestOwn } from './slips.js';

/** These take paths alone, and word a missing one as they would a branch. */
const TAKES_PATHS = ['add', 'rm', 'mv', 'commit'];
const DELETING_FLAG = /^(?:-[dD]|--delete)$/;

/** A mistyped branch or remote. */
export function mistypedGitName({ text, commands, output = [], facts }: FailedLine): Repair | undefined {
  const complaints = output.filter((row) => NO_SUCH_REF.test(row)).join('\n');
  for (const { program, args } of complaints ? commands : []) {
    // With a flag such as -C before the subcommand, the repository may be another one.
    const [subcommand = '-', ...rest] = args.map((word) => word.text);
    if (program !== 'git' || subcommand.startsWith('-') || TAKES_PATHS.includes(subcommand)) continue;
    const names = namesOfRepository(facts.cwd);
    const deletes = rest.some((word) => DELETING_FLAG.test(word));
    for (const word of args.slice(1)) {
      if (!word.value || names.includes(word.value) || !mentions(complaints, word.value)) continue;
      const meant = likeliestOwn(word.value, names);
      if (!meant || (deletes && !haveSameLetters(word.value, meant))) continue;
      const command = withWord(text, word, escaped(meant));
      if (command) return { command, reason: `the repository has ${meant}, and no ${word.value}` };
    }
  }
  return undefined;
}

/** Branches and remotes, read from git's files, since a rule runs nothing. */
function namesOfRepository(cwd: string): string[] {
  const [, store] = gitFoldersOf(repositoryOf(cwd) ?? cwd);
  const refs = [...looseRefs(store), ...(textAt(join(store, 'packed-refs')).match(/(?<= refs\/)\S+/g) ?? [])];
  const branches = refs.flatMap((ref) => {
    const [, local, remote, branch = ''] = /^heads\/(.+)|^remotes\/([^/]+\/(.+))/.exec(ref) ?? [];
    return local ?? (remote ? [remote, branch] : []);
  });
  return [...branches, ...(textAt(join(store, 'config')).match(/(?<=^\[remote ")[^"]+/gm) ?? [])];
}

function looseRefs(store: string): string[] {
  try {
    const refs = readdirSync(join(store, 'refs'), { recursive: true, encoding: 'utf8' });
    return refs.filter((ref) => targetStats(join(store, 'refs', ref))?.isFile());
  } catch {
    return [];
  }
}

import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { statusOf } from '../preflight/executables.js';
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
  let top = cwd;
  while (!statusOf(join(top, '.git')) && top !== dirname(top)) top = dirname(top);
  // In a linked work tree, `.git` is a file that points to a folder, which points to the shared one.
  const own = resolve(top, /^gitdir: (.*)/.exec(textOf(join(top, '.git')))?.[1] ?? '.git');
  const store = resolve(own, textOf(join(own, 'commondir')).trim());
  const refs = [...looseRefs(store), ...(textOf(join(store, 'packed-refs')).match(/(?<= refs\/)\S+/g) ?? [])];
  const branches = refs.flatMap((ref) => {
    const [, local, remote, branch = ''] = /^heads\/(.+)|^remotes\/([^/]+\/(.+))/.exec(ref) ?? [];
    return local ?? (remote ? [remote, branch] : []);
  });
  return [...branches, ...(textOf(join(store, 'config')).match(/(?<=^\[remote ")[^"]+/gm) ?? [])];
}

function looseRefs(store: string): string[] {
  try {
    const refs = readdirSync(join(store, 'refs'), { recursive: true, encoding: 'utf8' });
    return refs.filter((ref) => statusOf(join(store, 'refs', ref))?.isFile());
  } catch {
    return [];
  }
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

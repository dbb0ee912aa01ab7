// The program does not know a flag, and one that it has is near: in its letters, its dashes or its spaces.
import type { SimpleCommand, Word } from '../syntax/command.js';
import { isNamedIn, openingOf, rejectedWords } from './blame.js';
import {
  type FailedLine,
  mentions,
  nameOf,
  pathStats,
  type Repair,
  repairOf,
  spanOf,
  withName,
} from './failed-line.js';
import { destroys } from './meaning.js';
import { documentedFlags, listedFlags, listedNames } from './names.js';
import { RUNS_OTHERS, TAKES_PATHS } from './signs.js';
import { meantAmong } from './slips.js';
import { USUAL_FLAGS } from './vocabulary.js';

/** Flags that read as subcommands, and are subcommands in other programs. */
const VERB_LIKE = /^(?:continue|abort|skip|amend|version|help)$/;
/** How getopt and its like name one letter of a word. */
const LONE_LETTER = /(?<=(?:\s|^)(?:--? ?|['"`‘«»„]\s?))[a-z](?![\w-])/gi;
const LONE_DASH = /['"`‘«»„:]\s?-\s?['"’»«“:]/;

export async function mistypedFlag(command: SimpleCommand, failed: FailedLine): Promise<Repair | undefined> {
  const { text, output = [], facts } = failed;
  const rejected = rejectedWords(command, output);
  const [first = ''] = openingOf(failed);
  for (const word of command.args.filter(({ text }) => /^-{1,3}\w/.test(text))) {
    const name = nameOf(word);
    const long = name === '-h' && command.args.length === 1 ? '--help' : /^-\w{3}/.test(name) && `-${name}`;
    if (long && openingOf(failed).some((row) => mentions(row, long) && !/^\s/.test(row))) {
      return repairOf(withName(text, word, [long]), `${command.program} spells it ${long}`);
    }
    const isRejected = rejected.includes(word);
    const isUsage = /^usage/i.test(first);
    const listed = listedFlags(isRejected || isUsage ? output : output.filter((row) => row !== first));
    // A flag that is listed is known, and the error is about something else.
    if (!isRejected && listed.some((flag) => flag === name || (isUsage && flag.startsWith(name)))) continue;
    const isBlamed = isRejected || (name.length > 4 && isNamedIn([first], word)) || isTakenApart(name, first);
    if (!isBlamed && !(isUsage && name.length > 4)) continue;
    const others = listed.filter((flag) => flag !== name);
    let meant = flagAmong(name, others, isBlamed ? undefined : 1);
    if (!meant && isBlamed) {
      const documented = await documentedFlags(command, facts);
      const isOpen =
        (isRejected || isTakenApart(name, first)) && documented.length === 0 && !RUNS_OTHERS.has(command.program ?? '');
      meant = isOpen ? flagAmong(name, USUAL_FLAGS, 1) : flagAmong(name, documented, name.length > 7 ? 2 : 1);
    }
    // The end of `-typef` is a value, which must not be lost.
    if (meant && name.startsWith(meant) && ![meant.at(-1), 's'].includes(name.slice(meant.length))) continue;
    if (meant) return repairOf(withName(text, word, [meant]), `${command.program} has ${meant}, and no ${name}`);
  }
  return undefined;
}

/** `git rebase continue`, `go --version`. */
export async function flagOrSubcommand(command: SimpleCommand, failed: FailedLine): Promise<Repair | undefined> {
  const { program = '', args } = command;
  const word = args.at(-1);
  const bare = word?.value?.replace(/^--?/, '') ?? '';
  if (!word || args.length > 2 || !VERB_LIKE.test(bare) || TAKES_PATHS.has(program)) return undefined;
  const isNamed = openingOf(failed).some((row) => mentions(row.replaceAll(/(?<!\w)-+/g, ''), bare));
  if (!isNamed || pathStats(word, failed)) return undefined;
  const meant =
    word.text === bare
      ? (await documentedFlags(command, failed.facts)).includes(`--${bare}`) && `--${bare}`
      : listedNames(failed.output?.slice(1) ?? [], program).includes(bare) && bare;
  return repairOf(meant && withName(failed.text, word, [meant]), `${program} spells it ${meant}`);
}

/** `ls - la`, `ls -- all`. */
export async function splitFlag(command: SimpleCommand, failed: FailedLine): Promise<Repair | undefined> {
  const at = command.args.findIndex(({ text }) => /^--?$/.test(text));
  const [dashes, rest]: (Word | undefined)[] = at < 0 ? [] : command.args.slice(at);
  const start = rest && /^[a-z][\w-]*$/i.test(rest.text) && spanOf(failed.text, rest)?.start;
  if (!dashes?.end || !rest || !start || pathStats(rest, failed) || destroys(rest.text)) return undefined;
  const opening = openingOf(failed);
  // Both are good words by themselves: `tar -cf - gone`, `git checkout -- gone`.
  const isSplit =
    dashes.text === '-'
      ? rest.text.length < 5 && opening.some((row) => LONE_DASH.test(row))
      : at === 0 &&
        isNamedIn(opening, rest) &&
        (await documentedFlags(command, failed.facts)).includes(`--${rest.text}`);
  return repairOf(isSplit && failed.text.slice(0, dashes.end) + failed.text.slice(start), 'a space splits the flag');
}

/** `-reverse` was read as a row of letters, and the error is about one of them. */
function isTakenApart(name: string, row: string): boolean {
  return (
    /^-[a-z][a-z-]{2,}$/.test(name) &&
    ((row.match(LONE_LETTER) ?? []).some((letter) => name.includes(letter)) ||
      (name.includes('-', 1) && LONE_DASH.test(row)))
  );
}

function flagAmong(name: string, flags: string[], maxSlips?: number): string | undefined {
  if (flags.includes(name)) return undefined;
  const redashed = name.startsWith('--') ? name.slice(1) : `-${name}`;
  if (name.length > 2 && flags.includes(redashed) && /\w\w/.test(name)) return redashed;
  const [undashed, rival] = new Set(
    flags.filter((flag) => flag.length > 4 && flag.replaceAll('-', '') === name.replaceAll('-', '')),
  );
  if (undashed && !rival) return undashed;
  // Three letters are as likely three flags.
  if (name.length < 5)
    return flags.includes(name + name.at(-1)) && name.startsWith('--') ? name + name.at(-1) : undefined;
  const words = flags.filter((flag) => flag.length > 3);
  return meantAmong(name, words, maxSlips) ?? meantAmong(redashed, words, 1);
}

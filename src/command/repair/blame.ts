// Which word of a command its error is about. English says so outright. In any language, an error starts by naming it.
import type { SimpleCommand, Word } from '../syntax/command.js';
import { type FailedLine, mentions, nameOf, pathStats } from './failed-line.js';
import { REJECTS_SUBCOMMAND, REJECTS_WORD } from './signs.js';
import { GROUPS, SYNONYMS, USUAL_SUBCOMMANDS, WITH_SUBCOMMANDS } from './vocabulary.js';

const OPENING_ROWS = 3;

/** The first rows that a failure printed. */
export function openingOf({ output = [], exitCode }: FailedLine): string[] {
  return exitCode === 0 ? [] : output.filter((row) => row.trim()).slice(0, OPENING_ROWS);
}

/** Whether a row names the word, or the flag without its dashes. A word such as `.` is in every sentence. */
export function isNamedIn(rows: string[], word: Word): boolean {
  const names = [nameOf(word), nameOf(word).replace(/^--/, '')];
  return /\w/.test(word.value ?? '') && rows.some((row) => names.some((name) => mentions(row, name)));
}

export function rejectedWords({ args }: SimpleCommand, output: string[]): Word[] {
  const complaints = output.filter((row) => REJECTS_WORD.test(row));
  return args.filter((word) => isNamedIn(complaints, word));
}

/** The output, less the flags that a usage text puts between the program and its subcommand. */
export function usageRows({ program }: SimpleCommand, { output = [] }: FailedLine): string[] {
  return output.map((row) =>
    row.replace(/(\S+) \[[\w ]*options\](?= [a-z])/i, (all, name) => (name === program ? name : all)),
  );
}

export interface Subcommand {
  word: Word;
  /** The program and the subcommands before this one: `git stash`. */
  parent: string;
  /** The program was sure to want a subcommand there, and did not just print its usage. */
  isRejected: boolean;
}

/** The subcommand that the program does not seem to know. */
export function unknownSubcommand(command: SimpleCommand, failed: FailedLine): Subcommand | undefined {
  const output = usageRows(command, failed);
  const complaints = output.filter((row) => REJECTS_SUBCOMMAND.test(row));
  let parent = command.program ?? '';
  let takesOne = WITH_SUBCOMMANDS.has(parent);
  for (const word of command.args.filter(({ value = '' }) => /^[a-z][\w:-]*$/i.test(value))) {
    const called = `${parent} ${word.text}`;
    // Each program has one word for a removal, and rejects the others.
    const isUsual = USUAL_SUBCOMMANDS.has(word.text) && !SYNONYMS[0]?.includes(word.text);
    // `docker swarm COMMAND` in a usage text shows that `swarm` is known.
    const isKnown = output.some(
      (row) => /^ +[^\s:]/.test(row.split(called)[1] ?? '') || (/^usage/i.test(row) && row.endsWith(called)),
    );
    if (
      !isKnown &&
      isNamedIn(complaints, word) &&
      !(isUsual && complaints.some((row) => row.startsWith(`${called}:`)))
    ) {
      return { word, parent, isRejected: true };
    }
    if (!isUsual && !isKnown && pathStats(word, failed)) continue;
    if (!isUsual && !isKnown) {
      const opening = openingOf(failed).filter((row) => !row.includes(called));
      const isRejected =
        (takesOne && isNamedIn(opening, word)) ||
        complaints.some((row) => row.startsWith(`${parent}:`) && !row.includes("'"));
      const showsUsage = output.some((row) => /^ +(?:[<[({A-Z]|[a-z]+ [<[(])/.test(row.split(parent)[1] ?? ''));
      // After a group such as `cache`, any list in the error is that of its subcommands.
      const mayList = showsUsage || (takesOne && parent !== command.program);
      return isRejected || (mayList && failed.exitCode !== 0 && !isNamedIn(output, word))
        ? { word, parent, isRejected }
        : undefined;
    }
    parent = called;
    takesOne = GROUPS.has(word.text);
  }
  return undefined;
}

import { namesIn } from '../syntax/flags.js';

/** What a program's manual page does not tell about the way it reads its words. */
export interface Habit {
  /** Words that start with a dash and are right, though no entry lists them. */
  accepts?: RegExp;
  /** Its own flags end at the first operand. */
  stopsAtOperand?: boolean;
  /** What follows one of these flags belongs to the code that it runs. */
  stopsAfter?: RegExp;
  /** Each flag is one whole word with a single dash, and the page lists them all. */
  wholeWords?: boolean;
}

const HABITS: [programs: string, habit: Habit][] = [
  // Any word is data to these, or goes on to another program.
  ['[ echo expr getopt kill printf test yes cc c++ gcc g++ clang clang++ ld ar', { accepts: /^/ }],
  ['chmod', { accepts: /^-[rwxXstugo]+([,+=-].*)?$/ }],
  ['killall pkill pgrep fuser skill', { accepts: /^-[A-Z]{2,}[\d+]*$/ }],
  ['dpkg', { accepts: /^--(no-force|force|refuse)-/ }],
  // The name of any digest or cipher is a flag.
  ['openssl', { accepts: /^-(sha|md\d|aes|des|blake|chacha|camellia)/ }],
  // It falls back on the BSD meaning of each letter.
  ['ps', { accepts: /^-[a-z]+$/i }],
  ['find gfind', { wholeWords: true, accepts: /^-(newer[aBcm][aBcmt]|O\d|[EHLPXdsx]+)$/ }],
  ['python pypy', { stopsAtOperand: true, stopsAfter: /^-[a-zA-Z]*[cm]/ }],
  ['java', { stopsAtOperand: true, stopsAfter: /^-(jar|m)$/, accepts: /^-[XD]/ }],
  ['awk gawk mawk nawk bash dash fish ksh sh zsh lua node nodejs perl php ruby screen tmux', { stopsAtOperand: true }],
];

const BY_PROGRAM = new Map(HABITS.flatMap(([programs, habit]) => namesIn(programs).map((name) => [name, habit])));

export function habitOf(program: string): Habit {
  return BY_PROGRAM.get(program.replace(/-?[\d.]+$/, '')) ?? {};
}

import { nearest } from '../../core/nearest.js';
import type { SimpleCommand, Word } from '../syntax/command.js';
import { isNamedIn, rejectedWords } from './blame.js';
import { type FailedLine, nameOf, type Repair, repairOf, withName } from './failed-line.js';
import { isFairGuess, synonymAmong } from './meaning.js';
import { OFFERS_WORD } from './signs.js';
import { meantAmong } from './slips.js';
import { USUAL_SUBCOMMANDS } from './vocabulary.js';

const PLAIN_WORDS = /^[\w:.=/@+-]+(?: [\w:.=/@+-]+){0,4}$/;

/** "Did you mean": a subcommand, a flag, or the name of a script or package. */
export function offeredWord(command: SimpleCommand, { text, output = [] }: FailedLine): Repair | undefined {
  const row = output.findIndex((line) => OFFERS_WORD.test(line));
  if (row < 0) return undefined;
  const { program, args } = command;
  const offers = offersIn(output.slice(row));
  const [complaint = ''] = output[row]?.split(OFFERS_WORD) ?? [];
  const complaints = [...output.slice(0, row), complaint];
  const rejected = rejectedWords(command, complaints);
  // An error that quotes nothing, such as "no such subcommand", may be about any word.
  const isBare = complaints.length < 4 && !/['"`‘]/.test(complaints.join());
  const offersFlag = offers.some(([first]) => first?.startsWith('-'));
  const suspects = args.filter((word) =>
    word.text.startsWith('-') ? offersFlag : isBare || isNamedIn(complaints.slice(-2), word),
  );
  for (const word of [...rejected.toReversed(), ...suspects]) {
    const name = nameOf(word);
    const choices = new Map(offers.flatMap((offer) => choiceFor(word, offer, command)));
    const names = [...choices.keys()];
    // `postgresql@14` is a version of `postgresql`, and no rival.
    const [sole = '', rival] = names.filter((one) => !names.some((other) => one.startsWith(`${other}@`)));
    const isSure = word === rejected.findLast((one) => one.text.startsWith('-') === sole.startsWith('-'));
    // git names its most similar command however far that is: `instaweb` for `unstage`.
    const mayBeFar =
      isSure && !USUAL_SUBCOMMANDS.has(name) && (name[0] === sole[0] || !/similar/.test(output[row] ?? ''));
    const isNear = nearest(name, [sole], name.length > 2 ? 2 : 1) !== undefined && !USUAL_SUBCOMMANDS.has(name);
    const meant =
      names.find((other) => other.replace(/^-+|^.*\//, '') === name.replace(/^-+/, '')) ??
      synonymAmong(name, names) ??
      meantAmong(name, names, 2) ??
      (!rival && (mayBeFar || isNear) && isFairGuess(name, sole) ? sole : '');
    const words = choices.get(meant);
    if (words) return repairOf(withName(text, word, words), `${program} suggests ${words.join(' ')}`);
  }
  return undefined;
}

/** An offer's last word, and all that it would put in place of `word`. It may be a whole command. */
function choiceFor(word: Word, offer: string[], { program, args }: SimpleCommand): [string, string[]][] {
  const before = args.slice(0, args.indexOf(word)).filter(({ text }) => !text.startsWith('-'));
  const isWhole = offer.length > 1 && offer[0] === program;
  // npm answers `npm run lint` with `npm link`, which is no script.
  if (isWhole && before.some(({ text }, at) => text !== offer[at + 1])) return [];
  const words = isWhole ? offer.slice(before.length + 1) : offer;
  const last = words.at(-1);
  return last && words.join(' ') !== nameOf(word) ? [[last, words]] : [];
}

/** Each offer as its words. `rows` start with the one that announces them. */
function offersIn([first = '', ...below]: string[]): string[][] {
  const rest = first.split(OFFERS_WORD)[1] ?? '';
  const quoted = [...rest.matchAll(/[`'"‘]([^`'"’]+)[`'"’]/g)].map(([, offer = '']) => offer);
  // Bare words count only where they end the sentence, as in "did you mean one of status, tags?".
  const bare = /^[:?]? *([\w:.@/-]*\w(?:(?:, or|,| or) [\w:.@/-]*\w)*)(?: instead)?(?:[?.)]|\s*$)/.exec(rest)?.[1];
  const inline = quoted.length > 0 ? quoted : bare?.split(/, or |, | or /);
  const listed = below.map((row) => row.replace(/ #.*|(?<=^\s+)[*-] /g, '').trimEnd());
  const end = listed.findIndex((row, at) => /^\S+ /.test(row) || (at > 0 && !row));
  const offers = inline ?? listed.slice(0, end < 0 ? undefined : end).map((row) => row.trim());
  return offers.filter((offer) => PLAIN_WORDS.test(offer)).map((offer) => offer.split(' '));
}

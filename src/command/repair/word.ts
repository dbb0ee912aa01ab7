import { join } from 'node:path';
import { nearest } from '../../core/nearest.js';
import { textAt } from '../../system/names.js';
import type { SimpleCommand, Word } from '../syntax/command.js';
import { escaped, type FailedLine, mentions, type Repair, withFlag, withWord } from './failed-line.js';
import { isFairGuess, synonymAmong, turnsRound } from './meaning.js';
import { MISSING_FLAGS, OFFERS_WORD, PROJECT_NAMES, REJECTS_WORD, SUBCOMMANDS } from './signs.js';
import { haveSameLetters, likeliest } from './slips.js';

const PLAIN_WORDS = /^[\w:.=/@+-]+(?: [\w:.=/@+-]+){0,4}$/;

/** "Did you mean": a subcommand, a flag or a script's name. */
export function suggestedWord({ text, commands, output = [], facts }: FailedLine): Repair | undefined {
  const row = output.findIndex((line) => OFFERS_WORD.test(line));
  if (row < 0) return undefined;
  const offered = offeredWords(output.slice(row));
  const choices = commands
    .filter(({ wraps }) => !wraps)
    .flatMap((command) => {
      const rejected = rejectedWords(command, output.slice(0, row + 1));
      return offered.flatMap((offer) => {
        const words = withoutTyped(offer, command);
        const last = words.at(-1) ?? '';
        const isNear = (word: Word): boolean => nameOf(word) !== words.join(' ') && !!nearest(nameOf(word), [last], 2);
        const isDashed = (word: Word): boolean => word.text.startsWith('-') === last.startsWith('-');
        const isMisspeltFlag = (word: Word): boolean => word.text.startsWith('-') && isNear(word);
        const wrong = rejected.find(isNear) ?? rejected.findLast(isDashed) ?? command.args.find(isMisspeltFlag);
        if (!wrong || !last || !isFairGuess(nameOf(wrong), last, offered.flat())) return [];
        // A far one is no second choice after a near one that was ruled out.
        if (!isNear(wrong) && offered.some((other) => turnsRound(nameOf(wrong), other.at(-1) ?? ''))) return [];
        // npm answers `npm run lint` with `npm link`, which is no script.
        const before = command.args.slice(0, command.args.indexOf(wrong)).map((word) => word.text);
        const isWhole = offer.length > 1 && offer[0] === command.program;
        if (isWhole && before.some((word) => !word.startsWith('-') && !offer.includes(word))) return [];
        // git names its most similar command however far that is: `instaweb` for `unstage`.
        if (/most similar/.test(output[row] ?? '') && !isNear(wrong) && wrong.text[0] !== last[0]) return [];
        return { command, wrong, words, rank: haveSameLetters(nameOf(wrong), last) ? 0 : isNear(wrong) ? 1 : 2 };
      });
    });
  for (const { command, wrong, words, rank } of choices.sort((a, b) => a.rank - b.rank)) {
    // npm answers `npm tset` with `npm set`.
    const own = rank > 0 && likeliest(nameOf(wrong), projectNames(command, facts.cwd), 1);
    const isScript = own && own !== words.at(-1) && haveSameLetters(own, nameOf(wrong));
    const meant = isScript ? [...(command.args[0] === wrong ? ['run'] : []), own] : words;
    const repaired = withName(text, wrong, meant);
    const reason = isScript ? `the project has ${own}` : `${command.program} suggests ${words.join(' ')}`;
    if (repaired) return { command: repaired, reason };
  }
  return undefined;
}

/** The program rejects a word and suggests none, but its usage text or the project lists one that is near. */
export function listedWord({ text, commands, output = [], facts }: FailedLine): Repair | undefined {
  for (const command of commands.filter(({ wraps }) => !wraps)) {
    for (const wrong of rejectedWords(command, output)) {
      const name = nameOf(wrong);
      const listed = name.startsWith('--')
        ? (output
            .join('\n')
            .replaceAll('[no-]', '')
            .match(/--\w[\w-]+/g) ?? [])
        : [...projectNames(command, facts.cwd), ...listedChoices(output)];
      const others = listed.filter((other) => other !== name);
      const meant = name.length > 2 && likeliest(name, others);
      const repaired = meant && withName(text, wrong, [meant]);
      if (repaired) return { command: repaired, reason: `${command.program} knows no ${name}` };
    }
  }
  return undefined;
}

/** The program rejects a subcommand that is near one of its usual ones. */
export function usualSubcommand({ text, commands, output = [] }: FailedLine): Repair | undefined {
  for (const { program = '', args } of commands) {
    let parent = program;
    for (const word of args.filter(({ text }) => !text.startsWith('-'))) {
      const usual = Object.hasOwn(SUBCOMMANDS, parent) ? SUBCOMMANDS[parent] : undefined;
      if (!usual) break;
      // `go mod` does not say which word it rejects.
      const blames = (row: string): boolean => mentions(row, word.text) || row.startsWith(`${parent}: unknown command`);
      const isRejected = !usual.includes(word.text) && output.some((row) => REJECTS_WORD.test(row) && blames(row));
      const meant = isRejected && (synonymAmong(word.text, usual) ?? likeliest(word.text, usual));
      const repaired = meant && withWord(text, word, meant);
      if (repaired) return { command: repaired, reason: `${parent} knows no ${word.text}` };
      parent += ` ${word.text}`;
    }
  }
  return undefined;
}

export function missingFlag({ text, commands, output = [] }: FailedLine): Repair | undefined {
  for (const { program, sign, flag, reason } of MISSING_FLAGS) {
    const complaints = output.filter((row) => row.startsWith(`${program}:`) && sign.test(row)).join('\n');
    const callers = commands.filter((command) => command.program === program);
    const named = callers.find(({ args }) => args.some((word) => mentions(complaints, word.text)));
    // `rm *` may well be meant to spare the folders.
    const name = (named ?? (callers.length === 1 && program !== 'rm' ? callers[0] : undefined))?.name;
    const command = complaints && name && withFlag(text, name, flag);
    if (command) return { command, reason: `${flag} ${reason}` };
  }
  return undefined;
}

/** Each offer as its words, in the program's order. `rows` start with the one that announces them. */
function offeredWords([first = '', ...below]: string[]): string[][] {
  const rest = first.split(OFFERS_WORD)[1] ?? '';
  const quoted = [...rest.matchAll(/[`'"‘]([^`'"’]+)[`'"’]/g)].map(([, offer = '']) => offer);
  // Bare words count only where they end the sentence, as in "did you mean one of status, tags?".
  const bare = /^:? *([\w:.-]*\w(?:(?:, or|,| or) [\w:.-]*\w)*)(?: instead)?(?:[?.)]|$)/.exec(rest)?.[1];
  const inline = quoted.length > 0 ? quoted : bare?.split(/, or |, | or /);
  const listed = below.slice(0, 3).map((row) => row.replace(/^npm (?:error|ERR!)| #.*|(?<=^\s+)\* /g, ''));
  const end = listed.findIndex((row) => /^\S/.test(row));
  const offers = inline ?? listed.slice(0, end < 0 ? undefined : end).map((row) => row.trim());
  return offers.filter((offer) => PLAIN_WORDS.test(offer)).map((offer) => offer.split(' '));
}

/** An offer may be a whole command, whose start the user typed rightly. */
function withoutTyped(offer: string[], { program, args }: SimpleCommand): string[] {
  if (offer.length < 2 || offer[0] !== program) return offer;
  const differs = offer.slice(1).findIndex((word, index) => word !== args[index]?.text);
  return differs < 0 ? [] : offer.slice(differs + 1);
}

export function rejectedWords({ args }: SimpleCommand, output: string[]): Word[] {
  const complaints = output.filter((row) => REJECTS_WORD.test(row));
  const isIn = (row: string, name: string): boolean => mentions(row, name) || mentions(row, name.replace(/^--/, ''));
  // A word such as `.` is in every sentence.
  return args.filter((word) => /\w/.test(word.value ?? '') && complaints.some((row) => isIn(row, nameOf(word))));
}

/** `--colour` of `--colour=auto`. */
export function nameOf({ text }: Word): string {
  return text.replace(/^(--[^=]+)=.*/s, '$1');
}

export function withName(line: string, word: Word, names: string[]): string | undefined {
  const value = word.text.slice(nameOf(word).length + 1);
  if (value && word.value === undefined) return undefined;
  return withWord(line, word, names.map(escaped).join(' ') + (value && `=${escaped(value)}`));
}

function listedChoices(output: string[]): string[] {
  return /choose from (.*)|possible values: (.*)/.exec(output.join('\n'))?.[0].match(/\w[\w-]+/g) ?? [];
}

function projectNames({ program = '' }: SimpleCommand, cwd: string): string[] {
  const source = PROJECT_NAMES.find(({ programs }) => programs.includes(program));
  try {
    return source?.namesIn(textAt(join(cwd, source.file))) ?? [];
  } catch {
    return [];
  }
}

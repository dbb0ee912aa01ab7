import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { nearest } from '../../core/nearest.js';
import type { SimpleCommand, Word } from '../syntax/command.js';
import { escaped, type FailedLine, mentions, type Repair, withWord } from './failed-line.js';
import { MISSING_FLAGS, OFFERS_WORD, PROJECT_NAMES, REJECTS_WORD } from './signs.js';

const PLAIN_WORDS = /^[\w:.=/@+-]+(?: [\w:.=/@+-]+){0,4}$/;

/** "Did you mean": a subcommand, a flag or a script's name. */
export function suggestedWord({ text, commands, output = [] }: FailedLine): Repair | undefined {
  const row = output.findIndex((line) => OFFERS_WORD.test(line));
  const offered = row < 0 ? [] : offeredWords(output.slice(row));
  for (const command of commands.filter(({ wraps }) => !wraps)) {
    for (const offer of offered) {
      const words = withoutTyped(offer, command);
      const last = words.at(-1) ?? '';
      const isNear = (word: Word): boolean => nameOf(word) !== words.join(' ') && !!nearest(nameOf(word), [last], 2);
      const rejected = rejectedWords(command, output.slice(0, row + 1));
      const isDashed = (word: Word): boolean => word.text.startsWith('-') === last.startsWith('-');
      const isMisspeltFlag = (word: Word): boolean => word.text.startsWith('-') && isNear(word);
      const wrong = rejected.find(isNear) ?? rejected.findLast(isDashed) ?? command.args.find(isMisspeltFlag);
      const repaired = wrong && last && withName(text, wrong, words);
      if (repaired) return { command: repaired, reason: `${command.program} suggests ${words.join(' ')}` };
    }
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
      const meant = name.length > 2 && nearest(name, others);
      const repaired = meant && withName(text, wrong, [meant]);
      if (repaired) return { command: repaired, reason: `${command.program} knows no ${name}` };
    }
  }
  return undefined;
}

export function missingFlag({ text, commands, output = [] }: FailedLine): Repair | undefined {
  for (const { program, sign, flag, reason } of MISSING_FLAGS) {
    const end = commands.find((command) => command.program === program)?.name?.end;
    if (end !== undefined && output.some((row) => row.startsWith(`${program}:`) && sign.test(row)))
      return { command: `${text.slice(0, end)} ${flag}${text.slice(end)}`, reason: `${flag} ${reason}` };
  }
  return undefined;
}

/** Each offer as its words, in the program's order. `rows` start with the one that announces them. */
function offeredWords([first = '', ...below]: string[]): string[][] {
  const rest = first.split(OFFERS_WORD)[1] ?? '';
  const inline = /[`'"‘]([^`'"’]+)[`'"’]/.exec(rest)?.[1] ?? /^:? *([\w:.-]*\w)[?.,]?(?: |$)/.exec(rest)?.[1];
  const listed = below.slice(0, 3).map((row) => row.replace(/^npm (?:error|ERR!)| #.*/g, ''));
  const offers = inline ? [inline] : listed.filter((row) => /^\s/.test(row)).map((row) => row.trim());
  return offers.filter((offer) => PLAIN_WORDS.test(offer)).map((offer) => offer.split(' '));
}

/** An offer may be a whole command, whose start the user typed rightly. */
function withoutTyped(offer: string[], { program, args }: SimpleCommand): string[] {
  if (offer.length < 2 || offer[0] !== program) return offer;
  const differs = offer.slice(1).findIndex((word, index) => word !== args[index]?.text);
  return differs < 0 ? [] : offer.slice(differs + 1);
}

function rejectedWords({ args }: SimpleCommand, output: string[]): Word[] {
  const complaints = output.filter((row) => REJECTS_WORD.test(row));
  const isIn = (row: string, name: string): boolean => mentions(row, name) || mentions(row, name.replace(/^--/, ''));
  return args.filter((word) => word.value && complaints.some((row) => isIn(row, nameOf(word))));
}

/** `--colour` of `--colour=auto`. */
function nameOf({ text }: Word): string {
  return text.replace(/^(--[^=]+)=.*/s, '$1');
}

function withName(line: string, word: Word, names: string[]): string | undefined {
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
    return source?.namesIn(readFileSync(join(cwd, source.file), 'utf8')) ?? [];
  } catch {
    return [];
  }
}

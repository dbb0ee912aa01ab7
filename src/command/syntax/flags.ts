import type { Word } from './command.js';
import { wordFrom } from './word.js';

/** How a program reads its flags. Each list holds names with their dashes, between spaces: `-o --output`. */
export interface FlagSyntax {
  /** Flags that take a value, attached or in the next word. */
  values?: string;
  /** Short flags whose value can only be attached, as in `sed -i.bak`. */
  attached?: string;
  /** Long flags with no value. List one when it is also the start of another, so that it is no abbreviation. */
  switches?: string;
  /** Flags end at the first operand, as for `sudo`. */
  stopAtOperand?: boolean;
  /** `-name` is one flag, as for `terraform`. `--name` is then read as `-name`. */
  singleDash?: boolean;
}

export interface Flag {
  /** With its dashes. An abbreviation of one listed flag is spelled out. */
  name: string;
  value?: Word;
}

export interface Arguments {
  flags: Flag[];
  operands: Word[];
  /** How many operands stand before `--`. Absent with no `--`. */
  separatorAt?: number;
  /** Whether any of these flags (`-r -R --recursive`) is given, whole or abbreviated. */
  has(names: string): boolean;
  valuesOf(names: string): Word[];
}

export function readFlags(words: readonly Word[], syntax: FlagSyntax = {}): Arguments {
  const values = namesIn(syntax.values);
  const listed = [...values, ...namesIn(syntax.switches)];
  const flags: Flag[] = [];
  let operands: Word[] = [];
  let separatorAt: number | undefined;

  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
    const isFlag = word.parts[0]?.kind === 'text' && /^-./s.test(word.text);
    if (word.value === '--') {
      separatorAt = operands.length;
      operands = operands.concat(words.slice(index + 1));
      break;
    }
    if (!isFlag && syntax.stopAtOperand) {
      operands = words.slice(index);
      break;
    }
    if (!isFlag) {
      operands.push(word);
      continue;
    }
    const isLong = syntax.singleDash || word.text.startsWith('--');
    for (const flag of isLong ? [longFlag(word, listed, syntax)] : shortFlags(word, values, syntax)) {
      flags.push(!flag.value && values.includes(flag.name) ? { name: flag.name, value: words[++index] } : flag);
    }
  }

  const matching = (names: string): Flag[] => {
    const wanted = namesIn(names);
    return flags.filter(({ name }) =>
      wanted.some((full) => full === name || (abbreviates(name, full) && !listed.includes(name))),
    );
  };
  return {
    flags,
    operands,
    separatorAt,
    has: (names) => matching(names).length > 0,
    valuesOf: (names) => matching(names).flatMap((flag) => flag.value ?? []),
  };
}

export function namesIn(list = ''): string[] {
  return list.split(/\s+/).filter(Boolean);
}

function abbreviates(name: string, full: string): boolean {
  return name.startsWith('--') && name.length > 2 && full.startsWith(name);
}

function longFlag(word: Word, listed: string[], syntax: FlagSyntax): Flag {
  const equals = word.text.indexOf('=');
  const written = equals < 0 ? word.text : word.text.slice(0, equals);
  const given = syntax.singleDash ? written.replace(/^--/, '-') : written;
  const [only, other] = listed.includes(given) ? [given] : listed.filter((full) => abbreviates(given, full));
  const name = only && !other ? only : given;
  return equals < 0 ? { name } : { name, value: wordFrom(word, equals + 1) };
}

function shortFlags(word: Word, values: string[], syntax: FlagSyntax): Flag[] {
  const taking = [...values, ...namesIn(syntax.attached)];
  const flags: Flag[] = [];
  for (let index = 1; index < word.text.length; index++) {
    const name = `-${word.text[index]}`;
    if (taking.includes(name) && index + 1 < word.text.length) {
      return [...flags, { name, value: wordFrom(word, index + 1) }];
    }
    flags.push({ name });
  }
  return flags;
}

import type { Stats } from 'node:fs';
import { resolve } from 'node:path';
import type { ShellFacts } from '../../core/shell.js';
import { targetStats } from '../../system/names.js';
import { literalPath } from '../preflight/executables.js';
import type { CommandLine, Redirect, SimpleCommand, Word } from '../syntax/command.js';

/** What a rule is given. */
export interface FailedLine {
  text: string;
  line: CommandLine;
  /** Those of `line` that have a name and run on this machine. */
  commands: SimpleCommand[];
  exitCode: number | undefined;
  /** Undefined when none was seen. */
  output: string[] | undefined;
  facts: ShellFacts;
  isRoot: boolean;
}

export interface Repair {
  command: string;
  /** A short phrase for the card. */
  reason: string;
  /** What it leaves out of the failed command. The reason says so too. */
  omission?: string;
}

export function repairOf(command: string | false | undefined, reason: string): Repair | undefined {
  return command ? { command, reason } : undefined;
}

/** Of the file that the word names, if there is one. */
export function pathStats(word: Word, { facts }: FailedLine): Stats | undefined {
  const path = literalPath(word, facts);
  return path ? targetStats(resolve(facts.cwd, path)) : undefined;
}

/** Backslashes mean the same in bash, zsh and fish, which quotes do not. */
export function escaped(text: string): string {
  return text.replace(/[^\w@+=:,./\u0080-\uffff-]|^=/g, '\\$&');
}

/** Where a word stands in the line. Undefined when it is spelt in a way that cannot be traced. */
export function spanOf(line: string, { text, end }: Word): { start: number; end: number } | undefined {
  if (end === undefined) return undefined;
  const spelling = spellingsOf(text).find((one) => line.endsWith(one, end));
  return spelling === undefined ? undefined : { start: end - spelling.length, end };
}

/** The file of a redirect, with its place in the line, which the parser does not keep. */
export function placedTarget(line: string, { operator, target }: Redirect): Word {
  const ends = [...line.matchAll(/[<>]+[ \t]*/g)].flatMap(({ 0: found, index }) => {
    const start = index + found.length;
    const spelling = found.trim() === operator && spellingsOf(target.text).find((one) => line.startsWith(one, start));
    return spelling ? start + spelling.length : [];
  });
  return { ...target, end: ends.length === 1 ? ends[0] : undefined };
}

function spellingsOf(text: string): string[] {
  return [`'${text}'`, `"${text}"`, text, escaped(text).replace(/^\\~/, '~')];
}

/** The line with that word replaced by `source`, which is shell text. All else stays as it was typed. */
export function withWord(line: string, word: Word, source: string): string | undefined {
  const span = spanOf(line, word);
  return span && line.slice(0, span.start) + source + line.slice(span.end);
}

/** `--colour` of `--colour=auto`. */
export function nameOf({ text }: Word): string {
  return text.replace(/^(--[^=]+)=.*/s, '$1');
}

/** The line with `names` in place of the word. A flag keeps its value. */
export function withName(line: string, word: Word, names: string[]): string | undefined {
  const value = word.text.slice(nameOf(word).length + 1);
  if (value && word.value === undefined) return undefined;
  return withWord(line, word, names.map(escaped).join(' ') + (value && `=${escaped(value)}`));
}

/** The line with `flag` after that word. */
export function withFlag(line: string, { end }: Word, flag: string): string | undefined {
  return end === undefined ? undefined : `${line.slice(0, end)} ${flag}${line.slice(end)}`;
}

/** Whether the text names the word as a whole, and not as part of another. */
export function mentions(text: string, word: string): boolean {
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + 1)) {
    if (!/[\w-]/.test(text[at - 1] ?? '') && !/^[\w-]|^\.\w/.test(text.slice(at + word.length))) return true;
  }
  return false;
}

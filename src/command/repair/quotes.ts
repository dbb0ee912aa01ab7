// Quotes that are missing, or left open.
import { resolve } from 'node:path';
import { targetStats } from '../../system/names.js';
import type { SimpleCommand, Word } from '../syntax/command.js';
import { isNamedIn, openingOf } from './blame.js';
import { escaped, type FailedLine, pathStats, type Repair, repairOf, spanOf, withWord } from './failed-line.js';
import { SEARCHES, TAKES_PATHS } from './signs.js';

/** Quoted text, which a slip outside of it leaves alone. */
export const QUOTED = String.raw`'[^']*'|"(?:[^"\\]|\\.)*"`;
const BEFORE_PATTERN = /\s-(?:i?name|i?path|-include|-exclude)\s+$/;

/** A word that the shell took for a pattern or for syntax: `pkg[extra]`, `host:*.log`, `scan(1).pdf`, `-name *.md`. */
export function missingQuotes(failed: FailedLine): Repair | undefined {
  const { text, line, output = [], facts } = failed;
  const unmatched = output.filter((row) => /^(?:zsh|fish)\b.*no matches (?:found|for)/i.test(row)).join('\n');
  // With quotes the pattern fits more files, so it must be one that only lists them.
  const wasExpanded = /^find [^|;&]*$/.test(text) && !/ -(?:delete|exec|ok)/.test(text) && namesOtherFile(failed);
  if (line.errors.length === 0 && !unmatched && !wasExpanded) return undefined;
  const takesPaths = line.commands.some(({ program = '' }) => TAKES_PATHS.has(program));
  const command = text.replace(new RegExp(String.raw`(?:${QUOTED}|\S)+`, 'g'), (word, at: number) => {
    if (/['"\\$`]/.test(word) || !/[[(*?^]/.test(word)) return word;
    if (targetStats(resolve(facts.cwd, word))) return escaped(word);
    const isPattern = BEFORE_PATTERN.test(text.slice(0, at));
    // A pattern for files here that fits none is no matter of quotes.
    const isForProgram = /\]$|[:=]|\^\d*$/.test(word) || isPattern;
    const isBlamed =
      (unmatched.includes(word.split('&')[0] ?? word) || (wasExpanded && isPattern)) && !/[;|<>]/.test(word);
    return isBlamed && isForProgram && !takesPaths ? `'${word}'` : word;
  });
  return repairOf(command !== text && command, 'the shell read a word as a pattern or as syntax');
}

/** `echo it's`, `echo 'a"`, `echo "a`. */
export function openQuote({ text, line, facts }: FailedLine): Repair | undefined {
  // An operator may be meant inside the quotes or after them.
  if (line.errors.length === 0 || /[\\$`!;&|<>\n]/.test(text)) return undefined;
  const isOwnWord = (word: string): boolean => word.startsWith('-') || !!targetStats(resolve(facts.cwd, word));
  const [, open, rest = ''] = /^[^'"]* (['"])([^'"]+)$/.exec(text) ?? [];
  const command = open
    ? !rest.trim().split(/ +/).slice(1).some(isOwnWord) && text.trimEnd() + open
    : text
        .replace(/^([^'"]*\w)'(?=(?:s|t|d|m|ll|re|ve)\b[^'"]*$)/, "$1\\'")
        .replace(/^([^'"]* )'([^'"]*\w'\w[^'"]*)'(?=(?: [^'"]*)?$)/, '$1"$2"')
        .replace(/^([^'"]* )(['"])([^'"]+)['"](?=(?: [^'"]*)?$)/, '$1$2$3$2');
  return repairOf(command !== text && command, 'a quote is left open');
}

/** `git commit -m fix the bug`, `grep two words app.log`: the program took the rest of a text for files. */
export function unquotedText({ program = '', args }: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { text, output = [], exitCode } = failed;
  const at = SEARCHES.test(program)
    ? args.findIndex((word) => !word.text.startsWith('-'))
    : program === 'git' && args[0]?.text === 'commit'
      ? args.findIndex((word) => /^-[a-z]*m$|^--message$/.test(word.text)) + 1
      : -1;
  const first = args[at];
  if (!first?.value || exitCode === 0) return undefined;
  if (program === 'git' && at === 0) {
    const message = args.at(-1);
    const isBare = message?.value?.includes(' ') && !pathStats(message, failed) && isNamedIn(output, message);
    const start = isBare && message && spanOf(text, message)?.start;
    return repairOf(!!start && `${text.slice(0, start)}-m ${text.slice(start)}`, 'a message needs -m');
  }
  const isStray = (word: Word): boolean =>
    /^[\p{L}\d]+$/u.test(word.text) && !pathStats(word, failed) && isNamedIn(output, word);
  const end = args.findIndex((word, index) => index > at && !isStray(word));
  const words = args.slice(at, end < 0 ? undefined : end);
  const start = spanOf(text, first)?.start;
  const last = words.at(-1);
  // A quoted start was the whole text, and a search needs a file after it.
  const isText = words.length > 1 && /^[\p{L}\d][\p{L}\d:]*$/u.test(text.slice(start, first.end));
  const next = args[end];
  if (!isText || !last || start === undefined || (program !== 'git' && !(next && pathStats(next, failed))))
    return undefined;
  const whole = { ...last, text: text.slice(start, last.end) };
  return repairOf(withWord(text, whole, `'${words.map((word) => word.text).join(' ')}'`), 'the words are one text');
}

/** The error names a file here that was not typed, so the shell put it there. */
function namesOtherFile(failed: FailedLine): boolean {
  const names = openingOf(failed)[0]?.match(/(?<=[`'‘»„"«] ?)[^\s`'‘’»«„“"]+/g) ?? [];
  return names.some((name) => !failed.text.includes(name) && targetStats(resolve(failed.facts.cwd, name)));
}

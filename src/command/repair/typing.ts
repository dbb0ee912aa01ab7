// Slips in the text of a line, which is mended without being parsed.
import { resolve } from 'node:path';
import { targetStats } from '../../system/names.js';
import { isBuiltin } from '../preflight/builtins.js';
import { findExecutable, pathFolders } from '../preflight/executables.js';
import { escaped, type FailedLine, type Repair, repairOf } from './failed-line.js';
import { TAKES_PATHS } from './signs.js';

/** Quoted text, which a slip outside of it leaves alone. */
const QUOTED = String.raw`'[^']*'|"(?:[^"\\]|\\.)*"`;
const LATIN_KEYS = "qwertyuiop[]asdfghjkl;'zxcvbnm,.";
/** Russian, Ukrainian, Greek and Hebrew, key for key. */
const LAYOUTS = [
  'йцукенгшщзхъфывапролджэячсмитьбю',
  'йцукенгшщзхїфівапролджєячсмитьбю',
  ";ςερτυθιοπ[]ασδφγηξκλ΄'ζχψωβνμ,.",
  "/'קראטוןםפ][שדגכעיחלךף,זסבהנמצתץ",
];

/** `$ git status`, as copied from a web page. */
export function pastedPrompt({ text }: FailedLine): Repair | undefined {
  const command = text.replace(/^\s*(?:[$%❯] +)+(?=\S)/, '');
  return repairOf(command !== text && !text.includes('\n') && command, 'a prompt was pasted with it');
}

/** The spaces, dashes and quotes of a word processor. */
export function typesetSigns({ text, facts }: FailedLine): Repair | undefined {
  if (/^[ -~]*$/.test(text)) return undefined;
  const signs = new RegExp(`(${QUOTED})|[\u00a0\u202f]|(?<= )[–—−](?=(-?[a-z][\\w-]*))|“([^”"]*)”|‘([^’']*)’`, 'gi');
  if (text.split(' ').some((word) => /[\u00a0\u202f’]/.test(word) && targetStats(resolve(facts.cwd, word))))
    return undefined;
  const command = text.replace(signs, (sign, quoted, flag, double, single) => {
    if (flag) return sign === '—' || (flag.length > 4 && !flag.startsWith('-')) ? '--' : '-';
    return quoted ?? (double === undefined ? (single === undefined ? ' ' : `'${single}'`) : `"${double}"`);
  });
  return repairOf(command !== text && command, 'it has typeset spaces, dashes or quotes');
}

/** `пше ыефегы` is `git status`. */
export function otherLayout({ text, facts }: FailedLine): Repair | undefined {
  if (/[a-z]/i.test(text)) return undefined;
  const retyped = LAYOUTS.map((keys) =>
    text.replace(/\S/g, (key) => {
      const latin = LATIN_KEYS[keys.indexOf(key.toLowerCase())] ?? key;
      return key === key.toLowerCase() ? latin : latin.toUpperCase();
    }),
  );
  const command = retyped.find((line) => {
    const name = /^[a-z][\w-]+(?= |$)/.exec(line)?.[0];
    const runs =
      name && (isBuiltin(name, facts.program) || facts.aliases.has(name) || findExecutable(name, pathFolders(facts)));
    return runs && /^[ -~]+$/.test(line);
  });
  return repairOf(command, 'it was typed in another keyboard layout');
}

/** A word that the shell took for a pattern or for syntax: `pkg[extra]`, `host:*.log`, `scan(1).pdf`. */
export function missingQuotes({ text, line, output = [], facts }: FailedLine): Repair | undefined {
  const unmatched = output.filter((row) => /^(?:zsh|fish)\b.*no matches (?:found|for)/i.test(row)).join('\n');
  if (line.errors.length === 0 && !unmatched) return undefined;
  const takesPaths = line.commands.some(({ program = '' }) => TAKES_PATHS.has(program));
  const command = text.replace(new RegExp(String.raw`(?:${QUOTED}|\S)+`, 'g'), (word, at: number) => {
    if (/['"\\$`]/.test(word) || !/[[(*?^]/.test(word)) return word;
    if (targetStats(resolve(facts.cwd, word))) return escaped(word);
    // A pattern for files here that fits none is no matter of quotes.
    const isForProgram =
      /\]$|[:=]|\^\d*$/.test(word) || /\s-(?:i?name|i?path|-include|-exclude)\s+$/.test(text.slice(0, at));
    const isBlamed = unmatched.includes(word.split('&')[0] ?? word) && !/[;|<>]/.test(word);
    return isBlamed && isForProgram && !takesPaths ? `'${word}'` : word;
  });
  return repairOf(command !== text && command, 'the shell read a word as a pattern or as syntax');
}

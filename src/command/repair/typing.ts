// Slips in the text of a line, which is mended without being parsed.
import { resolve } from 'node:path';
import { targetStats } from '../../system/names.js';
import { isBuiltin } from '../preflight/builtins.js';
import { findExecutable, pathFolders } from '../preflight/executables.js';
import { type FailedLine, type Repair, repairOf } from './failed-line.js';
import { QUOTED } from './quotes.js';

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

/** `cd src\lib`, as on Windows. */
export function backslashedPath({ text, facts, exitCode }: FailedLine): Repair | undefined {
  const exists = (path: string): boolean => !!targetStats(resolve(facts.cwd, path));
  const command = text.replace(
    new RegExp(String.raw`${QUOTED}|(?<!\S)([\w.-]+(?:\\[\w.-]+)+)(?!\S)`, 'g'),
    (word, path) =>
      path && exists(path.replaceAll('\\', '/')) && !exists(path.replaceAll('\\', ''))
        ? path.replaceAll('\\', '/')
        : word,
  );
  return repairOf(exitCode !== 0 && command !== text && command, 'a path takes forward slashes');
}

/** `NAME = value`. */
export function spacedAssignment({ text, facts, exitCode }: FailedLine): Repair | undefined {
  const command = text.replace(/^(export \w+|[A-Z][A-Z\d_]*) *= *(?=(?:[^\s'"]+|'[^']*'|"[^"]*")$)/, '$1=');
  return repairOf(
    exitCode !== 0 && facts.program !== 'fish' && command !== text && command,
    'an assignment has no spaces',
  );
}

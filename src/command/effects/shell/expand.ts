import type { Word, WordPart } from '../../syntax/command.js';
import { plainWord } from '../../syntax/word.js';
import type { Argument } from '../call.js';
import { Unknowable } from '../disk.js';
import { type Globbing, glob, type Piece } from './glob.js';
import { fits, patternTokens } from './pattern.js';

export interface Expansion extends Globbing {
  variable(name: string): string | undefined;
  /** What `find` puts in place of `{}`. */
  fed?: string[];
}

const TRIM = /^\$\{\w+(%%?|##?)([\w.*/ -]+)\}$/;

/** The arguments that the shell will make of these words. */
export function expand(words: Word[], at: Expansion): Argument[] {
  return words.flatMap((word) => {
    if (at.fed && word.parts.length === 1 && word.parts[0]?.kind === 'fed') return asMatches(at.fed);
    const pieces = piecesOf(word, at, true);
    const text = pieces.map((piece) => piece.text).join('');
    if (!pieces.some(({ isPattern }) => isPattern)) return [plainWord(text)];
    const matches = glob(pieces, at);
    return matches.length > 0 || at.generous ? asMatches(matches) : [plainWord(text)];
  });
}

/** For a place where the shell neither splits a value nor matches a pattern. */
export function expandToText(word: Word, at: Expansion): string {
  return piecesOf(word, at, false)
    .map(({ text }) => text)
    .join('');
}

function asMatches(paths: string[]): Argument[] {
  const flagLike = paths.find((path) => path.startsWith('-'));
  if (flagLike) throw new Unknowable(`the file ${flagLike} may be read as a flag`);
  return paths.map((path) => ({ ...plainWord(path), isOneOfMany: paths.length > 1 }));
}

function piecesOf({ parts, text }: Word, at: Expansion, maySplit: boolean): Piece[] {
  if (/^[\w-]+=~/.test(text)) throw new Unknowable(`shells differ on the ~ in ${text}`);
  return parts.map((part, index) => {
    if (part.kind === 'text' || part.kind === 'glob') return { text: part.text, isPattern: part.kind === 'glob' };
    const value = valueOfPart(part, at);
    const hasModifier = /^(zsh|fish)$/.test(at.shell) && /^[:[]/.test(parts[index + 1]?.text ?? '');
    const isQuoted = part.kind === 'tilde' || (part.kind === 'variable' && part.quoted);
    const splits = maySplit && !isQuoted && /^$|[\s*?[(\\]/.test(value ?? '');
    if (value === undefined || hasModifier || splits) throw new Unknowable(`${part.text} is known only when it runs`);
    return { text: value, isPattern: false };
  });
}

function valueOfPart(part: WordPart, at: Expansion): string | undefined {
  if (part.kind === 'tilde') return part.user ? undefined : at.variable('HOME');
  // fish splits such a variable at its colons.
  if (part.kind === 'variable')
    return at.shell === 'fish' && /PATH$/.test(part.name) ? undefined : at.variable(part.name);
  const [, operator, pattern] = TRIM.exec(part.text) ?? [];
  const value = part.kind === 'unknown' && part.name ? at.variable(part.name) : undefined;
  return operator && pattern && value !== undefined ? trimmed(value, operator, pattern) : undefined;
}

/** `${name%.txt}` and its three kin. */
function trimmed(value: string, operator: string, pattern: string): string {
  const tokens = patternTokens(pattern);
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 1 ? step : value.length - step;
    const cut = operator.startsWith('#') ? length : value.length - length;
    const [head, tail] = [value.slice(0, cut), value.slice(cut)];
    if (fits(tokens, operator.startsWith('#') ? head : tail)) return operator.startsWith('#') ? tail : head;
  }
  return value;
}

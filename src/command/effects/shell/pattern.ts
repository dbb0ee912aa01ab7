import { Unknowable } from '../disk.js';

/** `*`, or a test of one character. */
export type Token = '*' | ((character: string) => boolean);

export function literalTokens(text: string, ignoresCase = false): Token[] {
  return [...text].map((own) => (other) => own === other || (ignoresCase && own.toLowerCase() === other.toLowerCase()));
}

/** A `generous` pattern also matches what it would in another locale, or with case ignored. */
export function patternTokens(pattern: string, generous = false): Token[] {
  if (/\\|\[[!^]?\]|\[[:=.].*[:=.]\]/.test(pattern)) throw new Unknowable(`the pattern ${pattern} is not understood`);
  return [...pattern.matchAll(/\[([!^]?)([^\]]+)\]|./gsu)].flatMap(([text, negation, members]): Token[] => {
    if (text === '*') return ['*'];
    if (text === '?' || (members && generous)) return [() => true];
    if (!members) return literalTokens(text, generous);
    const ranges = [...members.matchAll(/(.)(?:-(.))?/gsu)];
    return [(one) => ranges.some(([, from = '', to = from]) => from <= one && one <= to) !== Boolean(negation)];
  });
}

/** Goes back only to the last `*`, so no pattern takes long. */
export function fits(tokens: Token[], text: string): boolean {
  const characters = [...text];
  let [at, star, resume] = [0, -1, 0];
  for (let index = 0; index < characters.length; ) {
    const token = tokens[at];
    if (token === '*') [star, resume] = [at++, index];
    else if (token?.(characters[index] as string)) [at, index] = [at + 1, index + 1];
    else if (star < 0) return false;
    else [at, index] = [star + 1, ++resume];
  }
  return tokens.slice(at).every((token) => token === '*');
}

/** In the C locale a `?` stands for one byte. */
export function fitsInAnyLocale(tokens: Token[], text: string): boolean {
  return fits(tokens, text) || fits(tokens, Buffer.from(text).toString('latin1'));
}

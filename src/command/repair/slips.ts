import { nearest } from '../../core/nearest.js';
import { isFairGuess } from './meaning.js';
import { USUAL_SUBCOMMANDS } from './vocabulary.js';

const KEY_ROWS = ['qwertyuiop', 'asdfghjkl', 'zxcvbnm'];

export function haveSameLetters(one: string, other: string): boolean {
  return one.length === other.length && [...one].sort().join('') === [...other].sort().join('');
}

/** The nearest name that is a fair guess. Swapped letters win a tie, so `tset` is `test` and not `set`. */
export function likeliest(name: string, names: string[], maxSlips?: number): string | undefined {
  const near = names.filter((other) => nearest(name, [other], maxSlips));
  const unfair = near.filter((other) => !isFairGuess(name, other, near));
  const swapped = near.filter((other) => haveSameLetters(name, other));
  // When the nearest is ruled out, one that is no nearer is no better a guess.
  const meant = nearest(name, [...swapped, ...unfair, ...near], maxSlips);
  return meant !== undefined && unfair.includes(meant) ? undefined : meant;
}

/** The one name that a word is a slip or a start of. Among equals there is none. */
export function meantAmong(name: string, names: string[], maxSlips?: number, isVerb = true): string | undefined {
  if (name.replace(/^-+/, '').length < 3 || names.includes(name)) return undefined;
  // `lint` is no slip for `link`, though `log` is one for `logs`.
  const isWord = isVerb && USUAL_SUBCOMMANDS.has(name);
  const others = [...new Set(names)].filter((other) => !isWord || other === `${name}s` || name === `${other}s`);
  const [meant, rival] = [others, others.toReversed()].map((order) =>
    likeliest(name, [...order.filter((other) => isPlainSlip(name, other)), ...order], maxSlips),
  );
  const [whole, longer] = others.filter(
    (other) => isVerb && name.length > 3 && other.startsWith(name) && /^[a-z]+$/.test(other.slice(name.length)),
  );
  if (whole && !(meant && (meant.startsWith(name) || haveSameLetters(name, meant)))) {
    // `rest` is the start of `restore`, and a slip for `reset` too.
    return !longer && !nearest(name, others, 1) && isFairGuess(name, whole) ? whole : undefined;
  }
  return meant === rival ? meant : undefined;
}

/** A letter left out or doubled, or the key beside it. */
function isPlainSlip(name: string, other: string): boolean {
  if (name.length === other.length) return isMisspelling(name, other);
  return name.length < other.length || name.replace(/(.)\1/, '$1') === other;
}

export function differInNumbers(one: string, other: string): boolean {
  return one.replace(/\d+/g, '') === other.replace(/\d+/g, '');
}

/** Whether two names of one length differ only in keys that are side by side, or in vowels. */
export function isMisspelling(name: string, other: string): boolean {
  const isBeside = (pair: string): boolean => /^[aeiou]{2}$/.test(pair) || KEY_ROWS.some((row) => row.includes(pair));
  return [...name.toLowerCase()].every((key, at) => {
    const meant = other[at]?.toLowerCase();
    return key === meant || isBeside(key + meant) || isBeside(meant + key);
  });
}

import { nearest } from '../../core/nearest.js';
import { isFairGuess } from './meaning.js';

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

/** The nearest of the names that the user gives to things, where `log2` is another one than `log1`. */
export function likeliestOwn(name: string, names: string[]): string | undefined {
  const others = names.filter((other) => !differInNumbers(name, other));
  return name.length > 2 ? likeliest(name, others, name.length > 5 ? 2 : 1) : undefined;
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

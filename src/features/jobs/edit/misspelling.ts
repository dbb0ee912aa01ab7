import { nearest } from '../../../core/nearest.js';
import type { Excerpt } from '../../../facts/excerpt.js';
import type { Change } from './new-lines.js';

/** How compilers and interpreters tell of a name that nothing defines. */
const UNKNOWN = [
  /\bname '(\w+)' is not defined|has no attribute '(\w+)'/,
  /\b(\w+) is not (?:defined|a function)/,
  /Global symbol "[$@%](\w+)"|Undefined subroutine &(?:\w+::)*(\w+)/,
  /(?:undefined (?:local variable or )?method|undefined reference to|cannot find \w+|Cannot find name) [`'‘](\w+)/,
  /(?:implicit declar|undeclared)[\w ]*['‘](\w+)|['‘](\w+)['’] (?:undeclared|was not declared)/,
  /\bundefined: (\w+)|Undefined variable \$(\w+)|uninitialized constant (?:\w+::)*(\w+)/,
  /\b(\w+): unbound variable/,
];
/** Among shorter ones, any two are alike. */
const MIN_LENGTH = 4;
const COMMENT = /(?:^|\s)(?:#|\/\/) .*/;

export interface Misspelling {
  written: string;
  meant: string;
  /** No other name is as near, and the two are not a series or a plural. */
  isSure: boolean;
}

/** An unknown name that is a slip away from another in the file. */
export function misspellingIn(output: string, { lines }: Excerpt): Misspelling | undefined {
  const written = UNKNOWN.flatMap((pattern) => pattern.exec(output)?.slice(1) ?? []).find(Boolean) ?? '';
  const names = lines.flatMap((line) => line.replace(COMMENT, '').match(/[A-Za-z_]\w*/g) ?? []);
  if (written.length < MIN_LENGTH || !names.includes(written)) return undefined;
  const others = [...new Set(names)].filter((name) => name !== written);
  const slips = written.length >= 2 * MIN_LENGTH ? 2 : 1;
  const meant = nearest(written, others, slips);
  if (!meant) return undefined;
  const stemOf = (name: string): string => name.replace(/s$|\d+/g, '');
  const countOf = (name: string): number => names.filter((other) => other === name).length;
  const rival = nearest(
    written,
    others.filter((name) => name !== meant),
    slips,
  );
  return { written, meant, isSure: !rival && stemOf(written) !== stemOf(meant) && countOf(written) <= countOf(meant) };
}

export function respelt({ written, meant }: Misspelling, { path, lines }: Excerpt): Change {
  return { path, before: lines, after: lines.map((line) => line.replace(new RegExp(`\\b${written}\\b`, 'g'), meant)) };
}

/** Such an edit ends the error, and leaves the bug. */
export function onlyDeclares({ before, after }: Change, { written }: Misspelling): boolean {
  const declares = new RegExp(
    String.raw`\b(?:my|our|let|var|int|global|local) [$@%]?${written}\b(?! *=)|\b${written} *= *(?:0|None|null|nil|undef\w*|""|'')(?:;|\s*$)`,
  );
  const isStrict = (lines: readonly string[]): boolean => lines.some((line) => /^\W?use strict|^set -\w*u/.test(line));
  return after.some((line) => !before.includes(line) && declares.test(line)) || (isStrict(before) && !isStrict(after));
}

import { lstatSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { type Kind, Unknowable } from '../disk.js';
import { fits, fitsInAnyLocale, patternTokens } from '../shell/pattern.js';

export interface Visit {
  /** As find prints it. */
  shown: string;
  path: string;
  kind: Kind;
  now: number;
  /** Filled in as the expression reaches them. */
  actions: Set<string>;
}

export interface Expression {
  test: Test;
  minDepth: number;
  maxDepth: number;
}

type Test = (visit: Visit) => boolean;

const ACTIONS = ['-delete', '-exec', '-print', '-print0', '-prune'];
const SIZE_UNITS: Record<string, number> = { c: 1, '': 512, k: 1024, M: 1024 ** 2, G: 1024 ** 3 };
const TYPES: Record<string, Kind> = { f: 'file', d: 'folder', l: 'link' };

export function parseExpression(words: string[], isBsd: boolean): Expression {
  const rest = [...words];
  const depths = { minDepth: 0, maxDepth: Number.POSITIVE_INFINITY };
  const take = (...names: string[]): boolean => names.includes(rest[0] ?? '') && rest.shift() !== undefined;

  const either = (): Test => {
    const choices = [both()];
    while (take('-o', '-or')) choices.push(both());
    return (visit) => choices.some((test) => test(visit));
  };
  const both = (): Test => {
    const tests: Test[] = [];
    while (rest.length > 0 && !['-o', '-or', ')'].includes(rest[0] ?? '')) if (!take('-a', '-and')) tests.push(one());
    return (visit) => tests.every((test) => test(visit));
  };
  const one = (): Test => {
    if (take('!', '-not')) {
      const test = one();
      return (visit) => !test(visit);
    }
    if (take('(')) {
      const test = either();
      if (!take(')')) throw notUnderstood('(');
      return test;
    }
    const name = rest.shift() ?? '';
    // What follows an -exec depends on how its command ends.
    if (name === '-exec' && rest.some((word) => !/^-print0?$/.test(word))) throw notUnderstood(name);
    if (ACTIONS.includes(name)) return ({ actions }) => Boolean(actions.add(name));
    if (name === '-empty') return isEmpty;
    if (name === '-mindepth') depths.minDepth = Number(rest.shift());
    else if (name === '-maxdepth') depths.maxDepth = Number(rest.shift());
    else if (name !== '-depth') return testWithValue(name, rest.shift() ?? '', isBsd);
    return () => true;
  };

  const test = either();
  if (rest.length > 0) throw notUnderstood(')');
  return { test, ...depths };
}

function testWithValue(name: string, value: string, isBsd: boolean): Test {
  if (/^-i?(name|path|wholename)$/.test(name)) return nameTest(name, value);
  if (name === '-type' && /^[fdl]$/.test(value)) return ({ kind }) => kind === TYPES[value];
  const [, sign, digits, unit = ''] = /^([-+]?)(\d+)([ckMG]?)$/.exec(value) ?? [];
  const compare = (amount: number): boolean => Math.sign(amount - Number(digits)) === (sign ? Number(`${sign}1`) : 0);
  // BSD rounds sizes and times in other ways.
  if (!digits || isBsd) throw notUnderstood(name);
  if (name === '-size') return ({ path }) => compare(Math.ceil(lstatSync(path).size / (SIZE_UNITS[unit] as number)));
  if (name === '-mtime') return ({ path, now }) => compare(Math.floor((now - lstatSync(path).mtimeMs) / 86_400_000));
  if (name === '-mmin' && sign) return ({ path, now }) => compare((now - lstatSync(path).mtimeMs) / 60_000);
  throw notUnderstood(name);
}

function nameTest(name: string, pattern: string): Test {
  const fold = (text: string): string => (name.startsWith('-i') ? text.toLowerCase() : text);
  const tokens = patternTokens(fold(pattern));
  const countsCharacters = /[?[]/.test(pattern);
  return ({ shown }) => {
    const text = fold(/^-i?name$/.test(name) ? basename(shown) : shown);
    const isMatch = fits(tokens, text);
    if (countsCharacters && isMatch !== fitsInAnyLocale(tokens, text)) {
      throw new Unknowable(`whether ${pattern} matches ${shown} depends on the locale`);
    }
    return isMatch;
  };
}

function isEmpty({ path, kind }: Visit): boolean {
  return kind === 'folder' ? readdirSync(path).length === 0 : kind === 'file' && lstatSync(path).size === 0;
}

function notUnderstood(word: string): Unknowable {
  return new Unknowable(`what find ${word} selects is not known`);
}

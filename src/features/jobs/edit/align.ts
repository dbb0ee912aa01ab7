import { blockEnd } from '../../../facts/excerpt.js';
import { languageOf } from '../../../facts/sources.js';
import { isBlank } from '../../../files/edit/indentation.js';
import { definerFor } from '../../../files/outline.js';

/** A line of the file, and the line of the model's that stands for it. */
export interface Pair {
  old: number;
  fresh: number;
  score: number;
  isSame: boolean;
}

const KEY = /^\s*(?:export +)?["']?([\w.-]+)["']? *(?::(?!:)|=(?!=))/;
const LEAST_ALIKE = 0.5;
/** A closing bracket is like every other. */
const BARE_WEIGHT = 0.2;

/** The best pairing, in order, of lines that are the same or alike. With `adds`, a new definition pairs with nothing. */
export function align(
  path: string,
  old: readonly string[],
  isShown: (index: number) => boolean,
  fresh: readonly string[],
  adds: boolean,
): Pair[] {
  const definedOn = definerFor(path);
  const keyOf = (line: string): string | undefined => definedOn(line) ?? KEY.exec(line)?.[1];
  const known = new Set(old.map(definedOn));
  const isNew = fresh.map(() => false);
  for (const [index, line] of fresh.entries()) {
    if (adds && definedOn(line) && !known.has(definedOn(line))) isNew.fill(true, index, blockEnd(fresh, index));
  }
  const olds = [...old.keys()].filter((index) => isShown(index) && !isBlank(old[index] as string));
  const news = [...fresh.keys()].filter((index) => !isNew[index] && !isBlank(fresh[index] as string));

  function pairOf(oldIndex: number, freshIndex: number): Pair | undefined {
    const [was, now] = [(old[oldIndex] as string).trim(), (fresh[freshIndex] as string).trim()];
    const [oldKey, key] = [keyOf(old[oldIndex] as string), keyOf(fresh[freshIndex] as string)];
    if (oldKey && key && oldKey !== key) return undefined;
    const alike = was === now ? 1 : 0.9 * Math.max(likeness(was, now), key && key === oldKey ? 0.7 : 0);
    // Where a line is added, one that only looks like another is that new line.
    const isGrown = (): boolean => (was.match(/\w+/g) ?? []).every((word) => now.includes(word));
    const isOwnLine = adds && !(key && key === oldKey) && (news.length === 1 || (!languageOf(path) && !isGrown()));
    const least = isOwnLine ? 1 : LEAST_ALIKE;
    const score = /\w/.test(was) ? alike : alike * BARE_WEIGHT;
    return alike >= least ? { old: oldIndex, fresh: freshIndex, score, isSame: was === now } : undefined;
  }

  type Chain = { total: number; pair?: Pair; earlier?: Chain };
  let row: Chain[] = Array(news.length + 1).fill({ total: 0 });
  for (const oldIndex of olds) {
    const next = [row[0] as Chain];
    for (const [column, freshIndex] of news.entries()) {
      const [pair, earlier] = [pairOf(oldIndex, freshIndex), row[column] as Chain];
      const options = [row[column + 1], next[column], pair && { total: earlier.total + pair.score, pair, earlier }];
      next.push(
        (options.filter(Boolean) as Chain[]).reduce((best, other) => (other.total > best.total ? other : best)),
      );
    }
    row = next;
  }
  const pairs: Pair[] = [];
  for (let chain = row.at(-1); chain?.pair; chain = chain.earlier) pairs.unshift(chain.pair);
  const [only, second] = pairs;
  // One line alone, which fits two places as well, could be meant for either.
  const isTorn = only && !second && olds.filter((at) => pairOf(at, only.fresh)?.score === only.score).length > 1;
  return isTorn || pairs.every(({ score }) => score <= BARE_WEIGHT) ? [] : pairs;
}

/** The share of their words and signs that two lines have in common. */
function likeness(a: string, b: string): number {
  const [left, right] = [a, b].map((line) => [...(line.match(/\w+|\S/g) ?? [])]) as [string[], string[]];
  const total = left.length + right.length;
  const shared = left.filter((token) => right.includes(token) && right.splice(right.indexOf(token), 1));
  return (2 * shared.length) / total;
}

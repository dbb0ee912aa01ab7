import { fitsWildcard } from '../risk/glob.js';

/** The `targets` section of the settings. */
export interface TargetLists {
  production: readonly string[];
  not_production: readonly string[];
}

const PRODUCTION = /production|prod(?!uc|ig)|^prd|prd$|^live$/;
const NEGATION = /^(?:non|not|no|pre|un)$|^(?:non|p?re)pro?d/;
/** Terragrunt's users keep every stage under `live`. */
const LIVE_OTHERWISE = /\blive (?:chat|stream|reload|video|preview)|\blive\b.* (?:dev|test|qa|stag|sandbox)/g;

/** Whether a name has a word such as `prod`: `shop-prod2` and `ShopProd` do, `product` and `non-prod` do not. */
function looksLikeProduction(name: string): boolean {
  const spaced = name.replace(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
  const words = spaced.replace(LIVE_OTHERWISE, (phrase) => phrase.slice('live'.length)).split(' ');
  return words.some((word, at) => PRODUCTION.test(word) && !NEGATION.test(word) && !NEGATION.test(words[at - 1] ?? ''));
}

export function isProduction(name: string, { production, not_production }: TargetLists): boolean {
  return isListed(name, production) || (looksLikeProduction(name) && !isListed(name, not_production));
}

export function isListed(name: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => fitsWildcard(pattern.toLowerCase(), name.toLowerCase()));
}

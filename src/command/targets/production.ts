import { fitsWildcard } from '../risk/glob.js';

/** The `targets` section of the settings. */
export interface TargetLists {
  production: readonly string[];
  not_production: readonly string[];
}

const PRODUCTION = /^(?:production|prd|live|prod(?:db|sql|env|app|api|eu|us|uk|east|west|cluster)?)$|.prod$/;
const NEGATION = /^(?:non|not|no|pre|un)$|^(?:non|pre)prod/;

/** Whether a name has a word such as `prod`: `shop-prod2` and `ShopProd` do, `product` and `non-prod` do not. */
function looksLikeProduction(name: string): boolean {
  const words = name.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  return words.some((word, at) => PRODUCTION.test(word) && !NEGATION.test(word) && !NEGATION.test(words[at - 1] ?? ''));
}

export function isProduction(name: string, { production, not_production }: TargetLists): boolean {
  return isListed(name, production) || (looksLikeProduction(name) && !isListed(name, not_production));
}

export function isListed(name: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => fitsWildcard(pattern.toLowerCase(), name.toLowerCase()));
}

const FILLER = new Set(
  `a about after again all also always am an and any are as at be been before but by can could did do does for from get
  give go had has have he help her here his how i if in into is it its just know let like list make me more my need
  never no not now of on once one only or our out please recall remember run she should show so some tell than thanks
  that the their them then there these they this those to told up us use used user uses using want was we were what
  when where which who why will with would yes you your`.split(/\s+/),
);
/** Scripts that put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]+/gu;
const MAX_QUERY_LENGTH = 4000;
/** A fact that scores less than this share of the best one is noise. */
const MIN_SHARE_OF_BEST = 0.5;

/** The facts that share words with the query, best first. Rare words count most, and of equals the newer wins. */
export function relevantFacts(facts: readonly string[], query: string): string[] {
  const termsByFact = facts.map(termsOf);
  const scores = facts.map(() => 0);
  for (const term of termsOf(query.slice(0, MAX_QUERY_LENGTH))) {
    const holders = [...facts.keys()].filter((index) => termsByFact[index]?.has(term));
    for (const index of holders) scores[index] = (scores[index] ?? 0) + Math.log(1 + facts.length / holders.length);
  }
  const best = scores.reduce((highest, score) => Math.max(highest, score), 0);
  return facts
    .map((fact, index) => ({ fact, score: scores[index] ?? 0 }))
    .filter(({ score }) => score > 0 && score >= best * MIN_SHARE_OF_BEST)
    .reverse()
    .sort((a, b) => b.score - a.score)
    .map(({ fact }) => fact);
}

/** The first facts that fit, each as a line. None is cut: half a fact can mean the opposite. */
export function linesWithin(facts: readonly string[], maxBytes: number): string[] {
  let room = maxBytes;
  return facts.flatMap((fact) => {
    const line = `- ${fact}`;
    if (Buffer.byteLength(line) >= room) return [];
    room -= Buffer.byteLength(line) + 1;
    return line;
  });
}

export function termsOf(text: string): Set<string> {
  const pairsOf = (run: string): string =>
    ` ${[...run].map((_, at, all) => all.slice(at, at + 2).join('')).join(' ')} `;
  const plain = text
    .toLowerCase()
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]|['’]\p{L}{1,2}(?!\p{L})/gu, '')
    .normalize()
    .replace(UNSPACED, pairsOf);
  const words = plain.match(/[\p{L}\p{M}\p{N}]{2,}/gu) ?? [];
  return new Set(words.filter((word) => !FILLER.has(word)).map(stemOf));
}

function stemOf(word: string): string {
  return word
    .replace(/(?<=.{2})ie[sd]$/, 'y')
    .replace(/(?<=.{2}[^s])s$/, '')
    .replace(/(?<=.{3})(?:ing|ed|ment|e)$/, '')
    .replace(/(?<=.{2})(\p{L})\1$/u, '$1');
}

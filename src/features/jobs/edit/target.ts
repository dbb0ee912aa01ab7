import { basename } from 'node:path';
import { namesIn } from '../../../command/syntax/flags.js';
import { blockEnd, type Excerpt, excerptAround, fitting, sizeOf } from '../../../facts/excerpt.js';

const FILLER = new Set(
  namesIn(`a add also an and are as at be bump but by can change code could decrease do edit fix for from function has have
    i if in increase instead into is it its lower make me my need new not now of on or our please raise remove replace set
    should so that the them then there they this to under up update use value want we when while with you too low high short long way bit pls just
    like really ugh isnt enough thanks needs must get gets rid delete drop take out off still says any more
    put rather than don t s all at once well`),
);
export const SETTINGS = /\.(?:json|ya?ml|toml|ini|cfg|conf|css|html)$|(?:^|\/)(?:Makefile|Dockerfile)$/;
const SECTION = /^\[([\w.-]+)\]|^\s*"?([\w-]+)"?: *\{?$/;
const KEY = /^\s*"?([\w-]+)"? *[:=] *[^\s{]/;
/** A file up to this size is written anew in a few seconds. */
const WHOLE_BYTES = 600;
const MAX_BYTES = 900;
const MAX_LINE = 300;
const TAIL_LINES = 8;

export interface Hit {
  path: string;
  lines: readonly string[];
  index: number;
  /** The request's terms that are on the line or just above it. */
  near: Set<string>;
  score: number;
}

/** Words, and the parts of names in code, with no plural or tense. */
export function termsOf(text: string): string[] {
  const words =
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]{2,}|\d+(?:\.\d+)*/g) ?? [];
  return words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=\w{3})(?:ing|ed|es|e|s)$/, ''));
}

/** The lines with most of the terms, the best first. A rare term counts for more. */
export function hitsIn(files: readonly [string, readonly string[]][], terms: readonly string[]): Hit[] {
  const found = files.map(([path, lines]) => ({
    path,
    lines,
    byLine: lines.map((line) => (line.length > MAX_LINE ? [] : termsOf(line).filter((term) => terms.includes(term)))),
  }));
  const all = found.flatMap(({ byLine }) => byLine.flat());
  const weights = new Map(terms.map((term) => [term, 1 / Math.log(2 + all.filter((other) => other === term).length)]));
  const weigh = (some: Iterable<string>): number => [...some].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
  return found
    .flatMap(({ path, lines, byLine }) =>
      byLine.flatMap((own, index) => {
        if (own.length === 0) return [];
        const near = new Set(byLine.slice(Math.max(0, index - 3), index + 1).flat());
        return { path, lines, index, near, score: weigh(near) + weigh(new Set(own)) / 2 };
      }),
    )
    .sort((a, b) => b.score - a.score);
}

/** The part of a named file that a request is about. What is only added may go at its end. */
export function partOf(path: string, lines: readonly string[], request: string, adds: boolean): Excerpt[] {
  const whole = { path, lines, from: 0, to: lines.length };
  const section = SETTINGS.test(path) && sectionNamed(whole, termsOf(request));
  if (section && sizeOf(section) <= MAX_BYTES) return [section];
  if (sizeOf(whole) <= WHOLE_BYTES) return [whole];
  const hits = hitsIn([[path, lines]], [...new Set(termsOf(request.replaceAll(basename(path), '')))]);
  const best = hits.filter(({ score }) => score >= 0.8 * (hits[0]?.score ?? 0)).slice(0, 3);
  const tail = { ...whole, from: Math.max(0, lines.length - TAIL_LINES) };
  const isNewPart =
    adds &&
    /\b(?:add|append|write|create) (?:an?|new) (?:\w+ )?(?:function|section|class|test|target|line)\b|\b(?:end|bottom)\b/i.test(
      request,
    );
  if (isNewPart || (adds && best.length === 0)) return fitting([tail], MAX_BYTES);
  return fitting(
    best.map(({ index }) => excerptAround(path, lines, index)),
    MAX_BYTES,
  );
}

/** Shown two sections with the same key, a small model changes both. */
function sectionNamed({ path, lines }: Excerpt, terms: readonly string[]): Excerpt | undefined {
  const isAsked = (name?: string): boolean => termsOf(name ?? '').some((term) => terms.includes(term));
  const keys = lines.map((line) => KEY.exec(line)?.[1]);
  const repeated = keys.findIndex((key, at) => isAsked(key) && keys.lastIndexOf(key) > at);
  if (repeated < 0 || terms.some((term) => /^(?:both|every|each|other)$/.test(term))) return undefined;
  const [only, other] = lines.flatMap((line, from) => {
    if (!isAsked(SECTION.exec(line)?.slice(1).find(Boolean))) return [];
    const next = lines.findIndex((later, at) => at > from && later.startsWith('['));
    const to = line.startsWith('[') ? (next < 0 ? lines.length : next) : blockEnd(lines, from);
    return keys.slice(from, to).filter((key) => key === keys[repeated]).length === 1 ? { path, lines, from, to } : [];
  });
  return other ? undefined : only;
}

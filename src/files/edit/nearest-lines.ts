import { withoutStrayBytes } from '../encoding.js';
import { linesOf, usualLineEnd } from './lines.js';

const MAX_LINES = 12;
const MAX_WIDTH = 200;
const MIN_LIKENESS = 0.3;

/** The lines of `text` that look most like the start of `wanted`, as they can be copied. */
export function nearestLines(text: string, wanted: string): { first: number; lines: string[] } | undefined {
  const lines = linesOf(text, usualLineEnd(text)).map((line) => line.text.slice(0, MAX_WIDTH));
  const sought = wanted.trim().split('\n').slice(0, MAX_LINES);
  const triples = new Set(sought.flatMap((line) => [...triplesOf(line)]));
  const soughtSize = sought.reduce((sum, line) => sum + triplesOf(line).size, 0);
  const scores = lines.map((line) => {
    const own = [...triplesOf(line)];
    return { shared: own.filter((triple) => triples.has(triple)).length, size: own.length };
  });
  let best = { start: -1, likeness: MIN_LIKENESS };
  for (const start of lines.keys()) {
    if (!scores[start]?.shared) continue;
    const window = scores.slice(start, start + sought.length);
    const shared = window.reduce((sum, score) => sum + score.shared, 0);
    const likeness = (2 * shared) / window.reduce((sum, score) => sum + score.size, soughtSize);
    if (likeness > best.likeness) best = { start, likeness };
  }
  if (best.start < 0) return undefined;
  const from = Math.max(0, best.start - 1);
  return { first: from + 1, lines: lines.slice(from, best.start + sought.length + 1).map(withoutStrayBytes) };
}

function triplesOf(line: string): Set<string> {
  const text = ` ${line.slice(0, MAX_WIDTH).trim().toLowerCase()} `;
  const triples = new Set<string>();
  for (let at = 0; at + 3 <= text.length; at++) triples.add(text.slice(at, at + 3));
  return triples;
}

import { linesOf, usualLineEnd } from './lines.js';

const MAX_LINES = 12;
const MAX_WIDTH = 200;
const MIN_LIKENESS = 0.3;
const SLOTS = 2 ** 21;

/** The lines of `text` that look most like the start of `wanted`, as they can be copied. */
export function nearestLines(text: string, wanted: string): { first: number; lines: string[] } | undefined {
  const lines = linesOf(text, usualLineEnd(text)).map((line) => line.text.slice(0, MAX_WIDTH));
  const sought = wanted.trim().split('\n').slice(0, MAX_LINES);
  const scorer = new TripleScorer(sought);
  const scores = lines.map((line) => scorer.score(line));
  const soughtSize = sought.reduce((sum, line) => sum + scorer.score(line).size, 0);
  let best = { start: -1, likeness: MIN_LIKENESS };
  for (let start = 0; start < lines.length; start++) {
    if (!scores[start]?.shared) continue;
    let [shared, size] = [0, soughtSize];
    for (const score of scores.slice(start, start + sought.length)) {
      shared += score.shared;
      size += score.size;
    }
    const likeness = (2 * shared) / size;
    if (likeness > best.likeness) best = { start, likeness };
  }
  if (best.start < 0) return undefined;
  const from = Math.max(0, best.start - 1);
  return {
    first: from + 1,
    lines: lines.slice(from, best.start + sought.length + 1).map((line) => line.toWellFormed()),
  };
}

/** Compares lines by their runs of three characters. Each run is a slot in a table: as strings, they cost seconds. */
class TripleScorer {
  private readonly isSought = new Uint8Array(SLOTS);
  /** The last line that had each run. */
  private readonly seenIn = new Uint32Array(SLOTS);
  private lineCount = 0;

  constructor(sought: string[]) {
    for (const line of sought) {
      forEachTriple(line, (slot) => {
        this.isSought[slot] = 1;
      });
    }
  }

  /** How many different runs the line has, and how many of them are sought. */
  score(line: string): { shared: number; size: number } {
    const score = { shared: 0, size: 0 };
    const stamp = ++this.lineCount;
    forEachTriple(line, (slot) => {
      if (this.seenIn[slot] === stamp) return;
      this.seenIn[slot] = stamp;
      score.size++;
      score.shared += this.isSought[slot] ?? 0;
    });
    return score;
  }
}

function forEachTriple(line: string, visit: (slot: number) => void): void {
  const text = ` ${line.slice(0, MAX_WIDTH).trim().toLowerCase()} `;
  for (let at = 2; at < text.length; at++) {
    visit(((text.charCodeAt(at - 2) * 127 + text.charCodeAt(at - 1)) * 127 + text.charCodeAt(at)) % SLOTS);
  }
}

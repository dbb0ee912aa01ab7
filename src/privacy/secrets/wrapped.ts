import type { SecretMatch } from './finding.js';
import { findByPatterns, VENDOR_TOKENS } from './patterns.js';

const NARROWEST_PANE = 20;

/** `find` again, on the text as it would be had a pane not broken its long lines. `whole` is what was found without. */
export function findWrapped(text: string, whole: SecretMatch[], find: (text: string) => SecretMatch[]): SecretMatch[] {
  const { joined, seams } = joinFullLines(text);
  if (seams.length === 0) return [];
  const starts = new Set(whole.map(({ start }) => start));
  const tokenStarts = new Set(findByPatterns(joined, VENDOR_TOKENS).map(({ start }) => start));
  return find(joined).flatMap((found) => {
    const first = seamsUpTo(seams, found.start);
    const start = found.start + first;
    const crossed = seams.slice(first, seamsUpTo(seams, found.end - 1));
    const standsAlone = starts.has(start);
    // Joining two real lines can make a name and a value by accident, so what only the join shows must look random.
    const isCredible = standsAlone ? crossed.length > 0 : tokenStarts.has(found.start) || looksLikeRest(found.value);
    if (!isCredible) return [];
    const pieces = crossed.map((seam, index) => joined.slice(seam, crossed[index + 1] ?? found.end));
    const stray = pieces.findIndex((piece, index) => {
      if (starts.has((crossed[index] ?? 0) + first + index + 1)) return true;
      const isLast = index === pieces.length - 1;
      return (standsAlone || (isLast && index > 0)) && !looksLikeRest(piece);
    });
    if (stray === 0) return [];
    const [end, breaks] = stray < 0 ? [found.end, crossed.length] : [crossed[stray] ?? 0, stray];
    return [{ start, end: end + first + breaks, value: joined.slice(found.start, end) }];
  });
}

/** `seams` are the places in `joined` where a line feed was taken out. */
function joinFullLines(text: string): { joined: string; seams: number[] } {
  const lines = text.split('\n');
  const seams: number[] = [];
  let joined = '';
  lines.forEach((line, index) => {
    joined += line;
    const next = lines[index + 1];
    if (next === undefined) return;
    const isFull = line.length >= NARROWEST_PANE && line.length >= next.length;
    if (isFull && /^\S\S$/.test(line.slice(-1) + next.slice(0, 1))) seams.push(joined.length);
    else joined += '\n';
  });
  return { joined, seams };
}

function seamsUpTo(seams: number[], position: number): number {
  let [low, high] = [0, seams.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((seams[middle] ?? 0) <= position) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Tells the rest of a random value from the start of a real line: a word, a setting, a path or a prompt. */
function looksLikeRest(piece: string): boolean {
  if (!/^[\w.+/-]+={0,2}$/.test(piece) || /^[A-Z][A-Z0-9]*_[A-Z0-9_]*=?$/.test(piece)) return false;
  const changes = piece.match(/[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]|[A-Z]{2}[a-z]/g)?.length ?? 0;
  return changes > 0 && changes * 7 >= piece.length;
}

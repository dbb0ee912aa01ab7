import { CUT_MARK } from './known-values.js';

const LONGEST_READ_WHOLE = 256 * 1024;
const MARGIN = 16 * 1024;
const SHORTEST_PROBE = 6;

/** The stretches of `whole` that can tell whether `shown` holds a secret. `shown` has its parts in order. */
export function surroundingsOf(shown: string, whole: string): string[] {
  if (whole.length <= LONGEST_READ_WHOLE) return [whole];
  const stretches: { start: number; end: number }[] = [];
  let position = 0;
  for (const part of shown.replace(CUT_MARK, '\n').split('\n')) {
    const found = part.length < SHORTEST_PROBE || part.startsWith('[... ') ? -1 : whole.indexOf(part, position);
    if (found < 0) continue;
    position = found + part.length;
    const last = stretches.at(-1);
    if (last && found - MARGIN <= last.end) last.end = position + MARGIN;
    else stretches.push({ start: Math.max(0, found - MARGIN), end: position + MARGIN });
  }
  // A line that repeats is found too early, and the end is what a clip keeps most of.
  return [...stretches.map(({ start, end }) => whole.slice(start, end)), whole.slice(-shown.length - MARGIN)];
}

import { gistOf, type Kind, type Line } from './line-kinds.js';

/** Below this, a line tells nothing of the failure, and is kept only where there is room to spare. */
export const TELLING = 25;

const WORTH: Record<Kind, number> = {
  cause: 100,
  error: 65,
  verdict: 22,
  warning: 15,
  plain: 10,
  passed: 3,
  library: 1,
  noise: 0,
};
const PLACE_WORTH = 85;
const LAST_LINE_WORTH = 28;
/** How many lines around an error may belong to it. Frames of libraries do not count. */
const REACH = { before: 3, after: 14, place: 25 };
/** A shape that is seen more often is the program's chatter, even right beside an error. */
const MOST_OF_RARE = 2;
const COMPARISON = /^\s*(?:[-+>] |(?:expected|actual|received|got|want|left|right)\b)|\s[!=]==?\s/i;

/** How much each line says of what went wrong. `counts` has the number of lines of each shape. */
export function rank(lines: readonly Line[], counts: ReadonlyMap<string, number>): number[] {
  const isRare = (line: Line): boolean => (counts.get(line.shape) ?? 0) <= MOST_OF_RARE;
  const aside = asides(lines);
  const worth = lines.map((line, index) =>
    aside.has(index) ? Math.min(WORTH[line.kind], line.kind === 'warning' ? WORTH.warning : 5) : WORTH[line.kind],
  );
  const shapes = new Set<string>();
  for (const [index, { shape }] of lines.entries()) {
    if (shapes.has(shape)) worth[index] = Math.min(worth[index] ?? 0, TELLING - 1);
    shapes.add(shape);
  }
  const raise = (index: number, value: number): void => {
    worth[index] = Math.max(worth[index] ?? 0, value);
  };
  const own = [...lines.entries()].filter(
    ([index, { kind }]) => !aside.has(index) && kind !== 'noise' && kind !== 'passed',
  );

  for (const [position, weight] of weighErrors(
    own.map(([, line]) => line),
    isRare,
  )) {
    const [index, error] = own[position] as [number, Line];
    worth[index] = weight * Math.max(WORTH[error.kind], error.isPlace ? PLACE_WORTH : WORTH.error);
    for (const step of [1, -1]) {
      let places = Number(error.isPlace);
      for (let distance = 1; distance <= REACH.place; distance++) {
        const [near, line] = own[position + step * distance] ?? [];
        if (near === undefined || !line) break;
        if (line.kind === 'cause' || line.kind === 'verdict') break;
        // The nearest place is the fault, and the others are its callers.
        if (line.isPlace && (places === 0 || isRare(line))) raise(near, (weight * PLACE_WORTH) / (1 + places++));
        if (!isRare(line)) continue;
        if (step > 0 && distance <= REACH.after)
          raise(near, weight * (COMPARISON.test(line.text) ? 70 : 62 - 6 * distance));
        if (step < 0 && distance <= REACH.before)
          raise(near, weight * (/^> /.test(line.text) ? 60 : 38 - 6 * distance));
      }
    }
  }
  const last = own.at(-1);
  if (last && !own.some(([, { kind }]) => kind === 'cause')) raise(last[0], LAST_LINE_WORTH);
  return worth;
}

/**
 * The first error of each shape by position, with a weight up to 1. The first is often the cause and the last the verdict, and one
 * that repeats an earlier one in other words adds little.
 */
function weighErrors(lines: readonly Line[], isRare: (line: Line) => boolean): Map<number, number> {
  const positionsOf = (isMeant: (line: Line) => boolean): number[] =>
    lines.flatMap((line, position) => (isMeant(line) ? [position] : []));
  const causes = positionsOf(({ kind }) => kind === 'cause');
  let errors = positionsOf(({ kind }) => kind === 'cause' || kind === 'error');
  // In words that are not known here, the failure is a line that names a place, or that stands out.
  if (causes.length === 0) errors = positionsOf((line) => line.kind === 'error' || (line.isPlace && isRare(line)));
  if (errors.length === 0) errors = positionsOf(isRare).filter((_, at, all) => at === 0 || at >= all.length - 3);

  const ends = causes.length > 0 ? causes : errors;
  const seen = new Map<string, number>();
  const shapes = new Set<string>();
  const weights = new Map<number, number>();
  for (const position of errors) {
    const line = lines[position] as Line;
    if (shapes.has(line.shape)) continue;
    shapes.add(line.shape);
    const gist = gistOf(line);
    const repeats = seen.get(gist) ?? 0;
    seen.set(gist, repeats + 1);
    const isMention = causes.length > 0 && line.kind !== 'cause';
    const standing = position === ends[0] ? 1 : position === ends.at(-1) ? 0.95 : isMention ? 0.55 : 0.8;
    weights.set(position, repeats === 0 ? standing : 0.3 + 0.25 / repeats);
  }
  return weights;
}

/** The lines that a warning or a library's frame takes with it: its place, its source and its notes. */
function asides(lines: readonly Line[]): Set<number> {
  const found = new Set<number>();
  let head: Line | undefined;
  for (const [index, line] of lines.entries()) {
    const { kind, text } = line;
    const isHead = kind === 'warning' || kind === 'library';
    const belongs =
      kind !== 'cause' &&
      (head?.kind === 'warning'
        ? /^\s|^\d+ *\||\b(?:note|help):/.test(text)
        : head && !line.isPlace && (indentOf(text) > indentOf(head.text) || kind === 'noise'));
    if (isHead || belongs) found.add(index);
    head = isHead ? line : belongs ? head : undefined;
  }
  return found;
}

const indentOf = (text: string): number => text.search(/\S|$/);

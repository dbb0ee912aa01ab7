import { shortenLine } from '../clip.js';
import { linesBehind } from '../cut-marks.js';
import { gistOf, type Kind, type Line, readLines } from './line-kinds.js';
import { rank, TELLING } from './rank.js';

export interface Condensing {
  /** Paths below it are made relative. */
  cwd?: string;
  /** Lines that hold one of these words come first. */
  about?: readonly string[];
  /** A log may have nothing wrong in it, so each kind of line is worth one example. */
  isLog?: boolean;
  /** Is told which lines are kept, as they were written, since the rest may show that they hold a secret. */
  learn?(whole: string, kept: string): void;
}

/** One token, where a count of lines would be seven. */
const GAP = '…';
/** In no more room than this, lines that tell nothing are left out though they would fit. */
const TELLING_BYTES = 1000;
const MAX_LINE_BYTES = 300;
/** For a line's end, its count of repeats, and a gap. */
const MARK_BYTES = { line: 1, repeats: 16, gap: 4 };
/** An error that repeats more often than this is only counted. */
const MOST_LISTED = 20;
const ASKED_WORTH = 90;
const EXAMPLE_WORTH = { warning: 45, other: 26 };

/**
 * A build's output, a test run, a stack trace or a log in at most `maxBytes`: the errors, the places that they name and
 * the lines that explain them, in their order. Lines that repeat are counted. Empty when no line stands out.
 */
export function condense(text: string, maxBytes: number, options: Condensing = {}): string {
  const lines = readLines(text);
  const counts = new Map<string, number>();
  for (const { shape } of lines) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  const worth = worthOf(lines, counts, options);
  const kept = new Map<number, string>();
  const shown = new Map<string, number>();
  const seen = new Set<string>();
  const lineLimit = Math.max(Math.min(MAX_LINE_BYTES, Math.floor(maxBytes / 2.5)), Math.floor(maxBytes / 8));
  const hasCount = (kind: Kind): boolean => options.isLog || kind === 'cause' || kind === 'warning';
  let left = maxBytes;

  for (const index of [...lines.keys()].sort((a, b) => (worth[b] ?? 0) - (worth[a] ?? 0))) {
    const { text: written, shape, kind } = lines[index] as Line;
    const isTelling = (worth[index] ?? 0) >= TELLING;
    if (left < 2 * MARK_BYTES.repeats || (!isTelling && maxBytes <= TELLING_BYTES)) break;
    const isListed = kind === 'cause' && (counts.get(shape) ?? 0) <= MOST_LISTED;
    if (kind === 'noise' || seen.has(written) || (!isTelling && shown.has(shape) && !isListed)) continue;
    const short = shortenLine(tidy(shortenLine(written, 4 * lineLimit), options.cwd), lineLimit);
    const isCounted = hasCount(kind) && !shown.has(shape) && (counts.get(shape) ?? 0) > 1;
    const gaps = 1 - Number(kept.has(index - 1)) - Number(kept.has(index + 1));
    const cost =
      Buffer.byteLength(short) + MARK_BYTES.line + gaps * MARK_BYTES.gap + (isCounted ? MARK_BYTES.repeats : 0);
    if (cost > left) continue;
    left -= cost;
    kept.set(index, short);
    seen.add(written);
    shown.set(shape, (shown.get(shape) ?? 0) + 1);
  }
  options.learn?.(text, lines.flatMap((line, index) => (kept.has(index) ? line.text : [])).join('\n'));

  const result: string[] = [];
  for (const [index, { shape, kind }] of lines.entries()) {
    const line = kept.get(index);
    const hidden = (counts.get(shape) ?? 0) - (shown.get(shape) ?? 0);
    if (line !== undefined) {
      result.push(hidden > 0 && hasCount(kind) ? `${line} [+${hidden} alike]` : line);
      counts.delete(shape);
    } else if (kind !== 'noise' && (result.at(-1) ?? GAP) !== GAP) result.push(GAP);
  }
  return (result.at(-1) === GAP ? result.slice(0, -1) : result).join('\n');
}

function worthOf(
  lines: readonly Line[],
  counts: ReadonlyMap<string, number>,
  { about = [], isLog = false }: Condensing,
): number[] {
  const worth = rank(lines, counts);
  const gists = new Set<string>();
  const shapes = new Set<string>();
  const hits = about.map(() => 0);
  return lines.map((line, index) => {
    if (linesBehind(line.text) > 1) return 0;
    let value = worth[index] ?? 0;
    for (const [which, word] of about.entries()) {
      // A word that is on every line picks out only the first few.
      if (line.text.toLowerCase().includes(word)) value = Math.max(value, ASKED_WORTH - 8 * (hits[which] as number)++);
    }
    if (!isLog || shapes.has(line.shape)) return value;
    shapes.add(line.shape);
    const gist = gistOf(line);
    if (gists.has(gist)) return value;
    gists.add(gist);
    // The commonest lines say what the log is mostly about.
    const example = EXAMPLE_WORTH[line.kind === 'warning' ? 'warning' : 'other'];
    return Math.max(value, example + Math.log(counts.get(line.shape) ?? 1));
  });
}

/** Less what only lays the line out. */
function tidy(line: string, cwd: string | undefined): string {
  const relative = cwd && cwd !== '/' ? line.replaceAll(`file://${cwd}/`, '').replaceAll(`${cwd}/`, '') : line;
  return relative
    .replace(/^([=_*⎯─-])\1{3,} (?=.*\1$)| ([=_*⎯─-])\2{3,}$/g, '')
    .replace(/(?<=\S) {13,}/g, '  ')
    .replace(/^ {5,}/, '    ')
    .trimEnd();
}

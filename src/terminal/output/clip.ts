import { bytesCutMark, linesBehind, linesCutMark, splitAtBytesCut } from './cut-marks.js';
import { errorShape, isErrorLine } from './error-lines.js';

/** Room for one mark and its newline, whatever its count. */
const MARK_BYTES = 36;
const MIN_LINE_BYTES = 80;
const MAX_ERROR_LINE_BYTES = 400;
const SHARE = { line: 0.25, errors: 0.35, head: 0.25 };

/** Cuts text to at most `maxBytes` of UTF-8: its head, its tail and its error lines stay, and each cut is marked. */
export function clipOutput(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const ending = text.endsWith('\n') ? '\n' : '';
  const lines = text.slice(0, text.length - ending.length).split('\n');
  const budget = maxBytes - ending.length;
  const clipped = joinKept(lines, chooseLines(lines, budget)) + ending;
  // A limit may be too small even for a mark.
  return Buffer.byteLength(clipped) <= maxBytes ? clipped : '...'.slice(0, Math.max(0, maxBytes));
}

/** The lines to keep, by index, with long ones shortened. */
function chooseLines(lines: readonly string[], budget: number): Map<number, string> {
  const lineLimit = longestLineAllowed(lines, budget);
  const kept = new Map<number, string>();
  let left = budget + 1 - MARK_BYTES;

  function keep(index: number, limit: number, floor: number): boolean {
    if (kept.has(index)) return true;
    const line = shortenLine(lines[index] ?? '', limit);
    const touchesKept = (neighbour: number): boolean => kept.has(neighbour) || lines[neighbour] === undefined;
    // A line splits a cut in two, shortens one, or closes one.
    const newMarks = 1 - Number(touchesKept(index - 1)) - Number(touchesKept(index + 1));
    const cost = Buffer.byteLength(line) + 1 + newMarks * MARK_BYTES;
    if (left - cost < floor) return false;
    left -= cost;
    kept.set(index, line);
    return true;
  }

  const shortened = lines.map((line) => shortenLine(line, lineLimit));
  if (Buffer.byteLength(shortened.join('\n')) <= budget) return new Map(shortened.entries());

  keep(lines.length - 1, lineLimit, 0);
  const errorFloor = Math.max(0, left - budget * SHARE.errors);
  for (const index of errorsByWorth(lines)) {
    if (left - errorFloor < MIN_LINE_BYTES / 4) break;
    keep(index, Math.min(lineLimit, MAX_ERROR_LINE_BYTES), errorFloor);
  }
  keep(0, lineLimit, 0);
  const headFloor = Math.max(0, left - budget * SHARE.head);
  for (let index = 0; index < lines.length && keep(index, lineLimit, headFloor); index++);
  for (let index = lines.length - 1; index >= 0 && keep(index, lineLimit, 0); index--);
  return kept;
}

/** A few huge lines share what the short ones leave. Among many lines, none gets more than its share. */
function longestLineAllowed(lines: readonly string[], budget: number): number {
  const share = Math.max(MIN_LINE_BYTES, Math.floor(budget * SHARE.line));
  let left = budget - (lines.length - 1);
  let longLines = 0;
  for (const line of lines) {
    const bytes = Buffer.byteLength(line);
    if (bytes > share) longLines++;
    else left -= bytes;
  }
  return Math.min(budget, Math.max(share, Math.floor(left / Math.max(1, longLines))));
}

/** One line of each shape, from both ends inwards: the first error is often the cause, and the last the verdict. */
function errorsByWorth(lines: readonly string[]): number[] {
  const shapes = new Map<string, number>();
  const repeats: number[] = [];
  lines.forEach((line, index) => {
    if (!isErrorLine(line)) return;
    const shape = errorShape(line);
    if (shapes.has(shape)) repeats.push(index);
    else shapes.set(shape, index);
  });
  const distinct = [...shapes.values()];
  const inwards = distinct.map((_, turn) => distinct.at(turn % 2 === 0 ? turn / 2 : -(turn + 1) / 2) ?? 0);
  return inwards.concat(repeats);
}

function joinKept(lines: readonly string[], kept: ReadonlyMap<number, string>): string {
  const result: string[] = [];
  let cut = 0;
  lines.forEach((line, index) => {
    const keptLine = kept.get(index);
    // An earlier mark merges with the cut beside it.
    if (keptLine === undefined || linesBehind(line) > 1 || line === linesCutMark(1)) {
      cut += linesBehind(line);
      return;
    }
    if (cut > 0) result.push(linesCutMark(cut));
    result.push(keptLine);
    cut = 0;
  });
  if (cut > 0) result.push(linesCutMark(cut));
  return result.join('\n');
}

/** Keeps both ends of a line. An earlier cut in it becomes part of the new one. */
export function shortenLine(line: string, maxBytes: number): string {
  if (line.length <= MARK_BYTES || Buffer.byteLength(line) <= maxBytes) return line;
  const earlier = splitAtBytesCut(line);
  const before = Buffer.from(earlier?.before ?? line);
  const after = earlier ? Buffer.from(earlier.after) : before;
  const total = earlier ? before.length + earlier.cut + after.length : before.length;
  const half = Math.max(0, Math.floor((maxBytes - bytesCutMark(total).length) / 2));

  let headEnd = Math.min(half, before.length);
  while (continuesCharacter(before[headEnd])) headEnd--;
  let tailStart = Math.max(0, after.length - half);
  while (continuesCharacter(after[tailStart])) tailStart++;
  const cut = total - headEnd - (after.length - tailStart);
  return before.toString('utf8', 0, headEnd) + bytesCutMark(cut) + after.toString('utf8', tailStart);
}

export function continuesCharacter(byte: number | undefined): boolean {
  return byte !== undefined && (byte & 0xc0) === 0x80;
}

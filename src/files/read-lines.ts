import { Failure } from '../core/failure.js';
import type { LineRange } from '../registry/contract.js';
import { type LearnSecrets, withNeighbours } from './neighbours.js';
import { describeOutline, outlineOf } from './outline.js';
import { lineBatches, type NamedFile, piecesOf, textPieces } from './text-file.js';

const OUTLINE_SHARE = 1 / 3;
const MAX_OUTLINED_LINES = 50_000;
const MAX_OUTLINED_WIDTH = 300;
/** A long line is read this far past its cut, so that a secret which the cut halves is seen whole. */
const PAST_THE_CUT = 16_384;

/** The lines that fit. A file that is asked for whole and does not fit gives its start and an outline of the rest. */
export async function readFileLines(
  file: NamedFile,
  range: LineRange,
  maxBytes: number,
  signal: AbortSignal,
  learn: LearnSecrets,
  onCut?: () => void,
): Promise<string> {
  const select = (room: number): Promise<Selection> => selectRange(textPieces(file, signal), range, room, learn);
  const whole = await select(maxBytes);
  if (whole.next !== undefined || whole.hasCutLine) onCut?.();
  const { first, last } = boundsOf(range);
  if (whole.next === undefined || first > 1 || Number.isFinite(last)) return whole.text;

  const lines = await firstLines(file, signal);
  const definitions = outlineOf(file.path, lines);
  const start = await select(Math.floor(maxBytes * (1 - OUTLINE_SHARE)));
  const later = definitions.filter(({ line }) => line >= (start.next ?? 0));
  const outline = describeOutline(later, maxBytes * OUTLINE_SHARE);
  if (outline) {
    const numbers = outline.match(/^\d+/gm) ?? [];
    learn(numbers.map((number) => lines[Number(number) - 1]).join('\n'), outline);
  }
  return outline ? `${start.text}\n[Outline of the rest, by line:]\n${outline}` : whole.text;
}

async function firstLines(file: NamedFile, signal: AbortSignal): Promise<string[]> {
  const lines: string[] = [];
  for await (const batch of lineBatches(textPieces(file, signal), MAX_OUTLINED_WIDTH)) {
    for (const line of batch) lines.push(line);
    if (lines.length >= MAX_OUTLINED_LINES) break;
  }
  return lines;
}

/** The lines in the range that fit, and where to go on when some did not. */
export async function selectLines(
  text: string,
  range: LineRange,
  maxBytes: number,
  learn: LearnSecrets,
  onCut?: () => void,
): Promise<string> {
  const selection = await selectRange(piecesOf(text), range, maxBytes, learn);
  if (selection.next !== undefined || selection.hasCutLine) onCut?.();
  return selection.text;
}

interface Selection {
  text: string;
  /** The first line that did not fit. */
  next?: number;
  hasCutLine?: boolean;
}

function boundsOf({ startLine = 1, endLine }: LineRange): { first: number; last: number } {
  const first = Math.max(1, startLine);
  // Models write 0 and -1 for "to the end".
  const last = endLine === undefined || endLine < 1 ? Number.POSITIVE_INFINITY : endLine;
  if (last < first) throw new Failure('failed', `end_line ${last} comes before start_line ${first}.`);
  return { first, last };
}

async function selectRange(
  pieces: AsyncIterable<string> | Iterable<string>,
  range: LineRange,
  maxBytes: number,
  learn: LearnSecrets,
): Promise<Selection> {
  const { first, last } = boundsOf(range);
  const kept: string[] = [];
  let room = maxBytes;
  let number = 0;
  for await (const { lines, surroundings } of withNeighbours(lineBatches(pieces, maxBytes + PAST_THE_CUT))) {
    const asked = lines.slice(Math.max(0, first - 1 - number), Math.max(0, last - number));
    if (asked.length > 0) learn(surroundings(), asked.join('\n').slice(0, maxBytes));
    for (const line of lines) {
      if (++number < first) continue;
      if (number > last) return { text: kept.join('\n') };
      room -= Buffer.byteLength(line) + 1;
      if (room < 0 && kept.length > 0) {
        const note = `[Lines ${first} to ${number - 1}. For more, read again with start_line ${number}.]`;
        return { text: `${kept.join('\n')}\n${note}`, next: number };
      }
      kept.push(room < -1 ? `${firstBytes(line, maxBytes)} [the rest of this long line is cut]` : line);
    }
  }
  if (number === 0) return { text: '[The file is empty.]' };
  if (number < first) throw new Failure('failed', `start_line is ${first}, but there are only ${number} lines.`);
  return { text: kept.join('\n'), hasCutLine: room < -1 };
}

function firstBytes(line: string, count: number): string {
  const { read } = new TextEncoder().encodeInto(line, new Uint8Array(count));
  return line.slice(0, read).toWellFormed();
}

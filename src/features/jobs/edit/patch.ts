import { basename } from 'node:path';
import type { Excerpt } from '../../../facts/excerpt.js';
import { indentOf, isBlank } from '../../../files/edit/indentation.js';
import { isImport, type Spliced, splice, withImports } from './splice.js';

/** Lines that go and come at one place, and the unchanged line above them. */
interface Hunk {
  above?: string;
  removed: string[];
  added: string[];
}

const HEADING = /^(?:(?:---|\+\+\+) \S+(?:\t.*)?$|@@|diff |index \w+\.\.|\\ No newline)/;
/** A diff holds only some of the lines. */
const NO_AIM = { adds: false, removes: false, keeps: true };
const squeeze = (line: string): string => line.replace(/\s+/g, '');

/** Applies a model's diff to the file that `shown` are parts of. Its line numbers and margins count for nothing. */
export function patch(shown: readonly Excerpt[], diff: readonly string[]): Spliced | undefined {
  const { path, lines: old } = shown[0] as Excerpt;
  // A new import goes to the others, wherever the model put it.
  const movesImport = diff.some((row) => row.startsWith('-') && isImport(row.slice(1).trim()));
  const isNewImport = (row: string): boolean => !movesImport && row.startsWith('+') && isImport(row.slice(1).trim());
  const imports = diff.flatMap((row) =>
    isNewImport(row) && !old.includes(row.slice(1).trim()) ? row.slice(1).trim() : [],
  );
  const isTitle = (row: string): boolean =>
    row.includes(basename(path)) && /^[#/ ]*\S+(?: from line \d+:?)?$/.test(row) && !/^[+-]/.test(row);
  const rows = signedThroughout(diff.filter((row) => !HEADING.test(row) && !isNewImport(row) && !isTitle(row)));
  const patched = rows.some((row) => /^[+-].*\S/.test(row)) ? withHunks(shown, rows) : { lines: [...old], fit: 1 };
  return patched && { ...patched, lines: withImports(patched.lines, imports) };
}

/** A model may write a block twice, before and after, and sign only the first line of each. */
function signedThroughout(rows: string[]): string[] {
  const [minus = '', plus = '', more] = rows.filter((row) => /^[+-]/.test(row));
  if (more || rows[0] !== minus || squeeze(plus) !== squeeze(minus).replace(/^-/, '+') || plus === minus) return rows;
  const turn = rows.indexOf(plus);
  return rows.map((row, at) => `${at < turn ? '-' : '+'}${at === 0 || at === turn ? row.slice(1).trimStart() : row}`);
}

function withHunks(shown: readonly Excerpt[], rows: readonly string[]): Spliced | undefined {
  const { lines: old } = shown[0] as Excerpt;
  const known = new Set(old.map(squeeze));
  const within = withPieceReplaced(shown, rows);
  if (within) return within;
  const isNovel = (line: string): boolean => !isBlank(line) && !known.has(squeeze(line)) && !/^\W*$/.test(line);
  // Its signs have slipped, so all that counts is which lines the file lacks.
  if (rows.some((row) => !/^[+-]/.test(row) && isNovel(row))) {
    const novel = rows.flatMap((row) => (row.startsWith('-') ? [] : row.replace(/^\+/, ''))).filter(isNovel);
    return splice(shown, novel, NO_AIM);
  }
  const placed = hunksIn(rows).map((hunk) => ({ ...hunk, at: placeOf(hunk, shown) }));
  if (placed.some(({ at }) => at < 0)) {
    const kept = rows.filter((row) => !row.startsWith('-')).map((row) => row.replace(/^[+ ]/, ''));
    const margin = kept.every((line) => isBlank(line) || /^ \S|^ {3}\S|^ {5}\S/.test(line)) ? 1 : 0;
    return splice(
      shown,
      kept.map((line) => line.slice(margin)),
      NO_AIM,
    );
  }
  const lines = [...old];
  for (const { above, removed, added, at } of placed.sort((a, b) => b.at - a.at)) {
    const [written = '', real = ''] = removed[0] === undefined ? [above, old[at - 1]] : [removed[0], old[at]];
    lines.splice(at, removed.length, ...added.map((line) => shifted(line, written, real, old)));
  }
  return { lines, fit: placed.length };
}

/** A model may give only the part of a line that changes. */
function withPieceReplaced(
  shown: readonly Excerpt[],
  [minus = '', plus = '', more]: readonly string[],
): Spliced | undefined {
  const { lines } = shown[0] as Excerpt;
  const [was, now] = [minus.slice(1).trim(), plus.slice(1).trim()];
  if (more || minus[0] !== '-' || plus[0] !== '+' || was.length < 4) return undefined;
  const [at, other] = lines.flatMap((line, index) =>
    line.includes(was) && shown.some(({ from, to }) => index >= from && index < to) ? index : [],
  );
  const [start = '', end = '', again] = at === undefined ? [] : (lines[at] ?? '').split(was);
  const isPiece = Boolean(start.trim()) && !/\w$/.test(start) && !/^\w/.test(end) && !now.includes(start.trim());
  return at !== undefined && other === undefined && again === undefined && isPiece
    ? { lines: lines.with(at, start + now + end), fit: 1 }
    : undefined;
}

function hunksIn(rows: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [above, open]: [string?, Hunk?] = [];
  for (const row of rows) {
    const [sign, text] = [row[0], row.slice(1)];
    if (sign !== '-' && sign !== '+') {
      [above, open] = [isBlank(row) ? above : row.replace(/^ /, ''), undefined];
      continue;
    }
    if (!open || (sign === '-' && open.added.length > 0)) {
      open = { above: open ? undefined : above, removed: [], added: [] };
      hunks.push(open);
    }
    (sign === '-' ? open.removed : open.added).push(text);
  }
  return hunks;
}

/** Where the hunk starts, or -1 unless that is at just one place of those shown. */
function placeOf({ above, removed }: Hunk, shown: readonly Excerpt[]): number {
  const { lines } = shown[0] as Excerpt;
  const starts = shown.flatMap(({ from, to }) => Array.from({ length: to - from + 1 }, (_, offset) => from + offset));
  const follows = (at: number): boolean => {
    const before = lines.slice(0, at).findLast((line) => removed.length === 0 || !isBlank(line));
    return above !== undefined && squeeze(before ?? '') === squeeze(above);
  };
  const holds = (at: number): boolean =>
    removed.every(
      (line, offset) => lines[at + offset] !== undefined && squeeze(lines[at + offset] as string) === squeeze(line),
    );
  const found = starts.filter(removed.length > 0 ? holds : follows);
  const [only, other] = found.length > 1 ? found.filter(follows) : found;
  return only !== undefined && other === undefined ? only : -1;
}

/** The line, as far in from the file's `real` line as the model set it in from its own copy of that. */
function shifted(line: string, written: string, real: string, file: readonly string[]): string {
  if (isBlank(line)) return '';
  const step = indentOf(line).length - indentOf(written).length;
  const hasTabs = !line.includes('\t') && file.some((other) => other.startsWith('\t'));
  // One column is the blank after the sign, which a model writes or not as it pleases.
  const columns = Math.abs(step) === 1 && !line.includes('\t') ? 0 : hasTabs ? Math.round(step / 4) : step;
  const unit = hasTabs || indentOf(line).includes('\t') ? '\t' : ' ';
  const base = indentOf(real);
  return (columns < 0 ? base.slice(0, columns) : base + unit.repeat(columns)) + line.trimStart();
}

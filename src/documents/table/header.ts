import { isNumberOrDate } from './forms.js';
import { isBlank, type Row } from './rows.js';

export interface Header {
  /** The index of the first row after it. */
  end: number;
  titles: string[];
  isPresent: boolean;
}

const YEAR_OR_DATE = /^(?:19|20)\d\d$|^\d+[-/.]\d+[-/.]\d+$/;

const filled = (row: Row): string[] => row.map((cell) => cell.trim()).filter(Boolean);
const isLabels = (row: Row): boolean => !filled(row).some(isNumberOrDate);

/** Finds it among the first rows, below any title or remarks. */
export function headerOf(rows: readonly Row[]): Header {
  const lines = rows.flatMap((row, index) => (isBlank(row) ? [] : { row, index, count: filled(row).length }));
  const counts = lines.map(({ count }) => count).sort((a, b) => a - b);
  const least = Math.max(counts[counts.length >> 1] ?? 0, Math.ceil((counts.at(-1) ?? 0) * 0.6));
  const isRemark = (row: Row): boolean => /:$|^# .* .* /.test(filled(row)[0] ?? '') && filled(row).length <= 2;
  let at = Math.max(
    0,
    lines.findIndex(({ row, count }) => count >= least && !isRemark(row)),
  );
  const [above, first, below] = [lines[at - 1], lines[at], lines[at + 1]];
  if (!first) return { end: 0, titles: [], isPresent: false };
  // A header may lack a title or two, as that over an index does.
  const isLacking = above && isLabels(above.row) && (above.count > 1 || !above.row[0]) && !isRemark(above.row);
  if (isLacking && (!isTitles(first.row, below?.row) || (above.count === first.count - 1 && !above.row[0]))) at--;
  const { row, index } = lines[at] ?? first;
  const isPresent = isTitles(row, lines[at + 1]?.row);
  const width = Math.max(...lines.slice(at).map((line) => line.row.findLastIndex((cell) => cell.trim() !== '') + 1));
  const own = Array.from(
    { length: width },
    (_, column) => (isPresent && row[column]?.replace(/\s+/g, ' ').trim()) || '',
  );
  return { end: isPresent ? index + 1 : index, titles: distinct(own, rows[index - 1] ?? []), isPresent };
}

/** Words, or else years or dates over columns that hold something else. */
function isTitles(row: Row, below: Row = []): boolean {
  return row.every((cell, column) => {
    const [title, value] = [cell.trim(), below[column]?.trim() ?? ''];
    return !isNumberOrDate(title) || (YEAR_OR_DATE.test(title) && !YEAR_OR_DATE.test(value) && column > 0);
  });
}

/** Titles that come twice take the heading that spans them, as in "Q1 units" and "Q2 units", or else a number. */
function distinct(titles: string[], above: Row): string[] {
  const seen = new Set<string>();
  return titles.map((title, column) => {
    const comesTwice = title && titles.indexOf(title) !== titles.lastIndexOf(title) && filled(above).length > 1;
    const heading = comesTwice ? filled(above.slice(0, column + 1)).at(-1) : undefined;
    const name = (heading && heading !== title ? `${heading} ${title}` : title) || `column ${column + 1}`;
    const unique = seen.has(name.toLowerCase()) ? `${name} ${column + 1}` : name;
    seen.add(unique.toLowerCase());
    return unique;
  });
}

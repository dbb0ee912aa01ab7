import { isDate, isNumberOrDate, NO_VALUE } from './forms.js';
import { isBlank, type Row } from './rows.js';

export interface Header {
  /** The index of the first row after it. */
  end: number;
  titles: string[];
  isPresent: boolean;
  /** Its last row holds units, which have gone into the titles. */
  hasUnits: boolean;
}

const MAX_UNIT = 12;
const YEAR = /^(?:19|20)\d\d$/;
const MAX_PREAMBLE = 15;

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
  // What stands before a gap may be as wide as the table, as a bank's "Account,123" is.
  const apart = lines.slice(0, MAX_PREAMBLE).findIndex(({ row, index, count }, place) => {
    if (
      place <= at ||
      count < least ||
      !isLabels(row) ||
      !isBlank(rows[index - 1] ?? []) ||
      isBlank(rows[index + 1] ?? [])
    )
      return false;
    const rowsOf = (from: number, to: number): Row[] => lines.slice(from, to).map((line) => line.row);
    const [own = [], ...before] = rowsOf(at, place);
    const records = rowsOf(place + 1, place + 11);
    return records.length > 1 && headsFigures(row, records) && !(isLabels(own) && headsFigures(own, before));
  });
  at = Math.max(at, apart);
  const [above, first, below] = [lines[at - 1], lines[at], lines[at + 1]];
  if (!first) return { end: 0, titles: [], isPresent: false, hasUnits: false };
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
  const records = lines.slice(at + 2, at + 12).map((line) => line.row);
  const units = isPresent && width > 1 ? unitsIn(rows[index + 1] ?? [], records) : undefined;
  const titles = distinct(own, rows[index - 1] ?? []).map((title, column) =>
    units?.[column] ? `${title} (${units[column]})` : title,
  );
  const hasUnits = units !== undefined;
  return { end: index + Number(isPresent) + Number(hasUnits), titles, isPresent, hasUnits };
}

const headsFigures = (row: Row, records: Row[]): boolean =>
  records.length > 0 &&
  row.some((title, column) => title.trim() && records.every((record) => isNumberOrDate(record[column] ?? '')));

/** A row that has only short words, and those only over numbers or dates, is no record. */
function unitsIn(row: Row, records: Row[]): string[] | undefined {
  const units = row.map((cell) => (NO_VALUE.test(cell.trim()) ? '' : cell.trim().replace(/^[[(](.*)[\])]$/, '$1')));
  // A dash stands for no unit.
  const saysSomething = units.some(Boolean) || /^[-–—]+$/.test(filled(row).join(''));
  const fits = (unit: string, column: number): boolean =>
    !unit ||
    (unit.length <= MAX_UNIT &&
      !/^\W*\d/.test(unit) &&
      records.every((record) => isNumberOrDate(record[column] ?? '')));
  return records.length > 1 && saysSomething && units.every(fits) && !units.some(isNumberOrDate) ? units : undefined;
}

/** Words, or else years or dates over columns that hold something else. */
function isTitles(row: Row, below: Row = []): boolean {
  return row.every((cell, column) => {
    const [title, value] = [cell.trim(), below[column]?.trim() ?? ''];
    if (!isNumberOrDate(title)) return true;
    const isInSeries = [row[column - 1], row[column + 1]].some(
      (other) => Math.abs(Number(other) - Number(title)) === 1,
    );
    return column > 0 && (YEAR.test(title) ? isInSeries || !YEAR.test(value) : isDate(title) && !isDate(value));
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

import { keptPart } from '../../privacy/secrets/cutting.js';
import { FORMS } from './forms.js';
import { type Row, toCsv } from './rows.js';
import type { Column, Table } from './scan.js';
import { doubtsAbout } from './tidy.js';

const MAX_COLUMNS = 40;
const MAX_CELL = 80;
const SHOWN_ROWS = 5;
/** Characters. A small model reads figures slowly. */
const MAX_SAMPLE = 500;

export const counted = (count: number, thing: string): string => `${count} ${thing}${count === 1 ? '' : 's'}`;

/** Its size and columns. No value is quoted here: without its header, a secret in a cell would not be recognised. */
export function summaryOf(table: Table): string {
  const { count, columns, dialect, isPartial, subtotals } = table;
  const shown = columns.slice(0, MAX_COLUMNS).map(describeColumn);
  if (columns.length > MAX_COLUMNS) shown.push('…');
  const size = `${isPartial ? 'over ' : ''}${counted(count, 'row')} and ${counted(columns.length, 'column')}`;
  return [
    `A table of ${size}: ${shown.join(', ')}.`,
    dialect.separator !== ',' && `Fields are parted by ${JSON.stringify(dialect.separator)}.`,
    leftOutOf(table),
    subtotals > 0 && `Totals stand among the rows (${subtotals}): leave them out of a sum.`,
    ...doubtsAbout(table),
  ]
    .filter(Boolean)
    .join(' ');
}

/** With their number, since they may be a table of their own. */
function leftOutOf({ above, below }: Table): string {
  const parts = [
    above[0] && `${counted(above.length, 'line')} above the header`,
    below[0] && `${counted(below.length, 'line')} at the end`,
  ];
  return parts.some(Boolean) ? `Left out as title, total or remarks: ${parts.filter(Boolean).join(', ')}.` : '';
}

function describeColumn({ title, form, rival }: Column): string {
  const { kind, spelling } = FORMS[form ?? -1] ?? {};
  return kind ? `${cut(title)} (${kind}${spelling && rival === undefined ? `, as ${spelling}` : ''})` : cut(title);
}

/** What stands above the records, and the first of them. */
export function sampleOf({ above, header, sample, dialect }: Table): string {
  const write = (rows: Row[]): string =>
    toCsv(
      rows.map((row) => row.slice(0, MAX_COLUMNS).map(cut)),
      dialect.separator,
    );
  const titles = above.slice(0, SHOWN_ROWS).map((row) => row.filter((cell) => cell.trim()));
  const records = sample.slice(0, SHOWN_ROWS);
  while (records.length > 1 && write(records).length > MAX_SAMPLE) records.pop();
  return [...titles.map((row) => write([row])), write([...(header ? [header] : []), ...records])].join('\n');
}

function cut(cell: string): string {
  if (cell.length <= MAX_CELL) return cell;
  return `${keptPart('', cell.slice(0, MAX_CELL), cell.slice(MAX_CELL, 4096)).toWellFormed()}…`;
}

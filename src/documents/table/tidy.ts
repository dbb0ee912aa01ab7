import { FORMS, NO_VALUE } from './forms.js';
import { isBlank, type Pieces, type Row, rowBatches } from './rows.js';
import { type Column, isHeaderOf, type Table } from './scan.js';

/** The titles and then only the records, as commands can compute with them. */
export async function* tidyRows(pieces: Pieces, table: Table): AsyncGenerator<Row[]> {
  yield [table.columns.map(({ title }) => title)];
  let index = -1;
  for await (const rows of rowBatches(pieces, table.dialect)) {
    yield rows
      .filter((row) => ++index >= table.from && index < table.to && !isBlank(row) && !isHeaderOf(table, row))
      .map((row) => tidyRow(row, table));
  }
}

/** The table that `tidyRows` gives. */
export function tidied(table: Table): Table {
  const plain = ({ form = -1 }: Column): number => FORMS.findIndex(({ kind }) => kind === FORMS[form]?.kind);
  return {
    ...table,
    dialect: { separator: ',', isQuoted: true },
    columns: table.columns.map((column) =>
      column.form === undefined || column.rival !== undefined ? column : { ...column, form: plain(column) },
    ),
    header: table.columns.map(({ title }) => title),
    sample: table.sample.map((row) => tidyRow(row, table)),
    above: [],
    below: [],
  };
}

/** Cells beyond the last column stay, since they may matter. */
function tidyRow(row: Row, { columns }: Table): Row {
  const extra = row.slice(columns.length);
  return [...columns.map((column, index) => plainValue(row[index] ?? '', column)), ...(isBlank(extra) ? [] : extra)];
}

/** What can be read in two ways stays as it is written. */
function plainValue(cell: string, { form, rival }: Column): string {
  const value = cell.trim();
  if (form === undefined || rival !== undefined) return value;
  return NO_VALUE.test(value) ? '' : (FORMS[form]?.plain(value) ?? value);
}

/** False when a command that reads the file itself would take a title or a total for a record, or misread a value. */
export function isTidy({ above, below, header, from, repeatsHeader, columns }: Table): boolean {
  const isPlain = columns.every(({ form = 0 }) => !FORMS[form]?.spelling);
  return above.length + below.length === 0 && from === Number(Boolean(header)) && !repeatsHeader && isPlain;
}

/** A sentence for each column that can be read in two ways. */
export function doubtsAbout({ columns }: Table): string[] {
  return columns.flatMap(({ title, form = 0, rival }) => {
    const [one, other] = [form, rival ?? form].map((index) => FORMS[index]?.spelling || '1234.5');
    return rival === undefined
      ? []
      : `The column ${title} may be written as ${one} or as ${other}, and is left as it is.`;
  });
}

import { mayBeTable, TABLE_NAME } from '../format.js';
import { Unreadable } from '../unreadable.js';
import { DECIMAL_COMMA, FORMS, type Form, isNumberOrDate, NO_VALUE } from './forms.js';
import { type Header, headerOf } from './header.js';
import { type Dialect, dialectOf, isBlank, type Pieces, type Row, rowBatches } from './rows.js';

export interface Column {
  title: string;
  /** The index in `FORMS` of the form that all its values have. Absent for text. */
  form?: number;
  /** Another that fits them all, and gives other values, as for 01/02/2024. */
  rival?: number;
}

/** What one pass over a sheet or a CSV file has found. Indexes count every row, the blank ones too. */
export interface Table {
  dialect: Dialect;
  columns: Column[];
  /** The records: no title, header, blank row or total. */
  count: number;
  /** Absent when the records start at once. */
  header?: Row;
  /** The records lie from `from` to before `to`. */
  from: number;
  to: number;
  above: Row[];
  /** The first records. */
  sample: Row[];
  /** A total, or remarks. */
  below: Row[];
  /** Records that are labelled as totals. They are counted, since they may be no such thing. */
  subtotals: number;
  /** The header is there again among the records, as in files that were joined. */
  repeatsHeader: boolean;
  /** The pass stopped before the end. */
  isPartial?: boolean;
}

const TOTAL = /^(?:(?:grand |sub-?)?totals?|summe|gesamt(?:summe)?|totale?|totaal|合計|合计):?$/i;
/** Such a label, or none, may be a record's too, so the figures decide. */
const MAYBE_TOTAL = /^$|\b(?:tota+l|gesamt|(?:sum|overall|all)\b)/i;
const STATISTIC = /^(?:average|avg|mean|median|min(?:imum)?|max(?:imum)?|count):?$/i;
/** As against a name, which may be all that a record has. */
const SENTENCE = /^[^\p{L}\p{N}]|[:：]| [\p{Ll}\d]|^(?:[Cc]onfidential|END\b)/u;
/** The header is looked for among so many. */
const START_ROWS = 100;
const SAMPLE_CHARACTERS = 60_000;
const MAX_FOOTER_ROWS = 8;

/** The forms that a column's values have left open. */
interface Guess {
  forms: readonly Form[];
  /** Those that have given another value than the first. */
  differing: Set<Form>;
  hasValue: boolean;
  sum: number;
  /** The currency or percent sign that its values have. */
  unit?: string;
}

/** Takes rows one by one, and holds only the first and the last few. */
export class TableScanner {
  private readonly table: Table;
  private header: Header | undefined;
  private readonly start: Row[] = [];
  private startFilled = 0;
  private readonly tail: { row: Row; index: number }[] = [];
  private guesses: Guess[] = [];
  private next = 0;
  private sampled = 0;

  constructor(dialect: Dialect) {
    const counts = { count: 0, from: 0, to: 0, subtotals: 0, repeatsHeader: false };
    this.table = { dialect, columns: [], above: [], sample: [], below: [], ...counts };
  }

  add(row: Row): void {
    if (this.header) this.hold(row, this.next++);
    else {
      this.start.push(row);
      if (!isBlank(row) && ++this.startFilled === START_ROWS) this.findHeader();
    }
  }

  finish(): Table {
    const { table, tail } = this;
    const { titles } = this.header ?? this.findHeader();
    for (let first = tail[0]; first && !this.isFooter(); first = tail[0]) {
      tail.shift();
      this.record(first.row, first.index);
    }
    const columns = titles.map((title, index) => ({ title, ...this.verdict(this.guesses[index] as Guess) }));
    return { ...table, columns, below: tail.map(({ row }) => row) };
  }

  private findHeader(): Header {
    const { table, start } = this;
    const header = headerOf(start);
    this.header = header;
    this.guesses = header.titles.map(() => ({ forms: FORMS, differing: new Set(), hasValue: false, sum: 0 }));
    table.above = start.slice(0, header.end - Number(header.hasUnits)).filter((row) => !isBlank(row));
    if (header.isPresent) table.header = table.above.pop();
    [table.from, table.to, this.next] = [header.end, header.end, header.end];
    for (const row of start.slice(header.end)) this.add(row);
    return header;
  }

  private hold(row: Row, index: number): void {
    if (isBlank(row)) return;
    if (isHeaderOf(this.table, row)) this.table.repeatsHeader = true;
    else this.tail.push({ row, index });
    const oldest = this.tail.length > MAX_FOOTER_ROWS && this.tail.shift();
    if (oldest) this.record(oldest.row, oldest.index);
  }

  /** Whether the rows still held are totals and lone remarks. These start with a total, or stand apart. */
  private isFooter(): boolean {
    const { table, guesses, tail } = this;
    const [first] = tail;
    if (!first || table.count === 0) return false;
    const hasTotal = isTotal(first.row) || this.addsUp(first.row);
    const isApart = first.index > table.to || (guesses.length > 2 && first.row.length === 1);
    const isRemark = (row: Row): boolean => {
      const [text = '', other] = row.filter((cell) => cell.trim());
      if (guesses.length < 2 || other !== undefined || isNumberOrDate(text)) return false;
      const { hasValue, forms } = guesses[row.indexOf(text)] ?? {};
      return hasTotal || (isApart && SENTENCE.test(text)) || Boolean(hasValue && forms?.[0] && !NO_VALUE.test(text));
    };
    const rest = tail.slice(Number(hasTotal)).map(({ row }) => row);
    return rest.every((row) => isRemark(row) || isTotal(row) || (hasTotal && STATISTIC.test(labelOf(row))));
  }

  /** Whether each of its figures is the sum of the records above. */
  private addsUp(row: Row): boolean {
    const label = row[0]?.trim() || (row.find((cell) => cell.trim() && !isNumberOrDate(cell)) ?? '');
    if (this.table.count < (label ? 2 : 3) || !MAYBE_TOTAL.test(label)) return false;
    const figures = this.guesses.flatMap(({ forms: [form], sum }, column) => {
      const plain = form?.kind === 'number' && form.plain(row[column]?.trim() ?? '');
      return plain ? { sum, value: Number(plain) } : [];
    });
    return figures.some(({ sum }) => sum !== 0) && figures.every(({ sum, value }) => Math.abs(sum - value) < 0.0051);
  }

  private record(row: Row, index: number): void {
    const { table } = this;
    table.count++;
    if (this.sampled < SAMPLE_CHARACTERS) {
      table.sample.push(row);
      this.sampled += row.join().length;
    }
    if (isTotal(row)) table.subtotals++;
    table.to = index + 1;
    for (const [column, guess] of this.guesses.entries()) {
      if (guess.forms.length > 0) narrow(guess, row[column]?.trim() ?? '');
    }
  }

  private verdict({ forms, differing, hasValue }: Guess): Omit<Column, 'title'> {
    const [form] = forms;
    if (!form || !hasValue) return {};
    const rival = forms.slice(1).find((other) => differing.has(other));
    if (!rival || (form.kind === 'date' && !form.spelling)) return { form: FORMS.indexOf(form) };
    // One program wrote the whole table, so another column may settle it.
    const others = this.guesses
      .filter((other) => other.hasValue)
      .map((other) => other.forms.filter((one) => forms.includes(one)));
    const isFirst = others.some((open) => open.includes(form) && !open.includes(rival));
    const isRival = others.some((open) => open.length === 1 && open[0] === rival);
    if (isFirst !== isRival) return { form: FORMS.indexOf(isFirst ? form : rival) };
    // Where numbers have decimal commas, fields are parted by semicolons.
    const isLikely = isRival || rival !== DECIMAL_COMMA || this.table.dialect.separator === ';';
    return { form: FORMS.indexOf(form), ...(isLikely && { rival: FORMS.indexOf(rival) }) };
  }
}

function narrow(guess: Guess, value: string): void {
  if (NO_VALUE.test(value)) return;
  // Most values are plain, and tell nothing new.
  const [lead] = guess.forms;
  const isTelling = !guess.hasValue || lead?.spelling || (value.includes('.') && guess.forms.includes(DECIMAL_COMMA));
  if (!isTelling && lead?.plain(value) !== undefined) {
    if (lead.kind === 'number') guess.sum += Number(value);
    return;
  }
  guess.hasValue = true;
  // Without their signs, dollars and euros would be added up.
  const unit = /[$€£¥%]/.exec(value)?.[0];
  if (unit && unit !== (guess.unit ?? unit)) guess.forms = [];
  guess.unit ??= unit;
  let first: string | undefined;
  for (const form of guess.forms) {
    const plain = form.plain(value);
    first ??= plain;
    if (plain === undefined) guess.forms = guess.forms.filter((other) => other !== form);
    else if (plain !== first) guess.differing.add(form);
  }
  guess.sum += Number(first);
}

const labelOf = (row: Row): string => row.find((cell) => cell.trim())?.trim() ?? '';

function isTotal(row: Row): boolean {
  return TOTAL.test(labelOf(row)) && row.some(isNumberOrDate);
}

export const isHeaderOf = ({ header }: Table, row: Row): boolean =>
  header !== undefined && header.length > 1 && header.every((title, column) => title === row[column]);

/** How a text is parted into fields, if it is a table. Without a table's name, its start must leave no doubt. */
export function tableDialect(start: string, name: string): Dialect | undefined {
  if (!mayBeTable(name)) return undefined;
  const { dialect, rows } = dialectOf(start);
  if (TABLE_NAME.test(name)) return dialect;
  const { end, titles, isPresent } = headerOf(rows.slice(0, START_ROWS));
  const records = rows.slice(end, -1);
  const isEven = records.length >= 10 && records.every(({ length }) => length === rows[end - 1]?.length);
  const isNamed = titles.length > 1 && titles.every((title) => /^[\p{L}_][\p{L}\p{N} _.()%/-]{0,30}$/u.test(title));
  return isPresent && isNamed && isEven && end <= 5 && records.some((row) => row.some(isNumberOrDate))
    ? dialect
    : undefined;
}

/** Past `maxCharacters` it stops, and says so. */
export async function scanTable(
  pieces: Pieces,
  dialect: Dialect,
  maxCharacters = Infinity,
): Promise<{ table?: Table; tableFault?: string }> {
  const scanner = new TableScanner(dialect);
  let seen = 0;
  async function* counted(): AsyncGenerator<string> {
    for await (const piece of pieces) {
      seen += piece.length;
      yield piece;
    }
  }
  try {
    for await (const rows of rowBatches(counted(), dialect)) {
      for (const row of rows) scanner.add(row);
      if (seen > maxCharacters) return { table: { ...scanner.finish(), isPartial: true } };
    }
    return { table: scanner.finish() };
  } catch (error) {
    if (error instanceof Unreadable) return { tableFault: error.message };
    throw error;
  }
}

export async function tableOfText(text: string, name: string): ReturnType<typeof scanTable> {
  const dialect = tableDialect(text, name);
  return dialect ? scanTable(text.match(/.{1,65536}/gs) ?? [], dialect) : {};
}

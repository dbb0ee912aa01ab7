import Papa from 'papaparse';
import { Unreadable } from '../unreadable.js';

export type Row = string[];
export type Pieces = AsyncIterable<string> | Iterable<string>;

export interface Dialect {
  separator: string;
  /** False where a `"` is only a character, as in much TSV. */
  isQuoted: boolean;
}

/** In a tie the first wins, since a comma may be a decimal one. */
const SEPARATORS = ['\t', ';', '|', ','];
const SAMPLE = 65_536;
const MAX_ROW = 4 * 2 ** 20;

const parserFor = ({ separator, isQuoted }: Dialect): Papa.Parser =>
  new Papa.Parser({ delimiter: separator, newline: '\n', fastMode: isQuoted ? undefined : true });

export const isBlank = (row: Row): boolean => row.every((cell) => !cell.trim());

/**
 * The one under which most of the first rows are equally wide, and those rows. The library's own guess looks at ten
 * lines, and a title misleads it.
 */
export function dialectOf(start: string): { dialect: Dialect; rows: Row[] } {
  const text = `${start.slice(0, SAMPLE).replace(/\r\n?/g, '\n')}${start.length < SAMPLE ? '\n' : ''}`;
  const tries = SEPARATORS.map((separator) => {
    const quoted = parserFor({ separator, isQuoted: true }).parse(text, 0, true);
    const dialect = { separator, isQuoted: separator !== '\t' || quoted.errors.length === 0 };
    const all: Row[] = (dialect.isQuoted ? quoted : parserFor(dialect).parse(text, 0, true)).data;
    const rows = all.filter((row) => !isBlank(row));
    const counts = new Map<number, number>();
    for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
    return { dialect, rows, fitting: Math.max(0, ...counts.values()) };
  });
  const best = tries.reduce((most, other) => (other.fitting > most.fitting ? other : most));
  return best.fitting * 3 > best.rows.length ? best : (tries.at(-1) ?? best);
}

/** As many rows at a time as a piece holds, the blank ones too. */
export async function* rowBatches(pieces: Pieces, dialect: Dialect): AsyncGenerator<Row[]> {
  const parser = parserFor(dialect);
  let [rest, count] = ['', 0];
  function parse(text: string, hasMore: boolean): Row[] {
    // A CR at the end may be half of a CRLF.
    const input = text.replace(hasMore ? /\r\n|\r(?!$)/g : /\r\n?/g, '\n');
    const { data, errors, meta } = parser.parse(input, 0, hasMore) as Papa.ParseResult<Row>;
    rest = input.slice(meta.cursor);
    const faulty = errors.find(({ row = 0 }) => row < data.length)?.row ?? (rest.length > MAX_ROW ? data.length : -1);
    if (faulty >= 0)
      throw new Unreadable(
        `has a stray quote in row ${count + faulty + 1}, so its rows cannot be told apart. Mend that.`,
      );
    count += data.length;
    return data;
  }
  for await (const piece of pieces) yield parse(rest + piece, true);
  if (rest) yield parse(rest, false);
}

export const toCsv = (rows: Row[], separator = ','): string =>
  Papa.unparse(rows, { delimiter: separator, newline: '\n' });

import { basename, extname } from 'node:path';
import { FORMS } from '../../../documents/table/forms.js';
import { isTidy, tidied } from '../../../documents/table/tidy.js';
import { startOf } from '../../../facts/glance.js';
import { smallText } from '../../../facts/sources.js';
import { type FoundTable, tablesIn } from '../../../facts/tables.js';
import type { Workspace } from '../../../facts/workspace.js';
import { isFields, parseJson } from '../../../stream/json-value.js';

export interface Column {
  /** As the file has it. */
  title: string;
  /** As a query names it. */
  name: string;
  /** Of the first rows. */
  values: string[];
}

/** A file of records, as far as its start shows. */
export interface Table {
  path: string;
  name: string;
  columns: Column[];
  /** What parts the fields of a line. Absent for JSON. */
  separator?: string;
  /** For JSON: where the array of records is. */
  jsonPath?: string;
  /** Each line is a JSON record. */
  isJsonLines?: boolean;
  hasQuotes?: boolean;
  /** sqlite would count each as a record. */
  hasBlankRows?: boolean;
  /** The rest of the file may have blanks that its start lacks. */
  isPartial?: boolean;
  /** Totals stand among its rows, or its numbers can be read in two ways. */
  isDoubtful?: boolean;
  /** The words of a command that prints it as plain CSV, where the file is not that. */
  printer?: string[];
  /** For a web server's log: how many fields a line has. */
  logFields?: number;
}

const MAX_SCANNED = 2_000_000;
/** A longer start may end within a line, which then does not count. */
const WHOLE_BELOW = 60_000;
const ACCESS_LINE = /^(\S+) \S+ \S+ \[(\S+) \S+\] "(\w+) ([^\s"]+) [^\s"]+" (\d{3}) (\d+|-)(?: "([^"]+)" "([^"]*)")?$/;
const MAX_COLUMNS = 40;
/** Those of SQL's own words that columns and files are often called. */
const RESERVED =
  /^(?:group|order|from|to|index|table|values|default|limit|check|transaction|select|where|when|case|in|is|on|set|all|as|references)$/;

export const isNumber = (value: string): boolean => /^-?(?:0|[1-9]\d*)?(?:\.\d+)?$/.test(value) && /\d/.test(value);

/** Undefined for what is not plainly a table with a header. With no request, only its start is looked at. */
export async function tableIn(path: string, workspace: Workspace, request: string): Promise<Table | undefined> {
  const ending = extname(path).toLowerCase();
  const found = await READERS[ending]?.(path, workspace, request);
  const columns = found?.columns.map((column) => ({ ...column, name: identifier(column.title) })) ?? [];
  const isUsable =
    columns.length > 0 &&
    columns.length <= MAX_COLUMNS &&
    new Set(columns.map(({ name }) => name)).size === columns.length;
  return isUsable
    ? { ...found, path, name: identifier(basename(path).replace(/\.\w+(?:\.gz)?$/i, '')), columns }
    : undefined;
}

type Found = Omit<Table, 'path' | 'name' | 'columns'> & { columns: Omit<Column, 'name'>[] };

const READERS: Record<string, (path: string, workspace: Workspace, request: string) => Promise<Found | undefined>> = {
  '.csv': fromRows,
  '.tsv': fromRows,
  '.gz': fromRows,
  '.xlsx': fromRows,
  '.xlsm': fromRows,
  '.json': fromJson,
  '.jsonl': fromJsonLines,
  '.ndjson': fromJsonLines,
  '.log': fromAccessLog,
};

/** In the common or the combined format, which Apache, nginx and most others write. */
async function fromAccessLog(path: string, workspace: Workspace): Promise<Found | undefined> {
  const lines = ((await startOf(path, workspace)) ?? '').split('\n').slice(0, -1);
  const rows = lines.map((line) => ACCESS_LINE.exec(line)?.slice(1));
  const [first] = rows;
  if (!first || rows.some((row) => !row || !row[6] !== !first[6])) return undefined;
  const titles = ['ip', 'time', 'method', 'path', 'status', 'bytes', ...(first[6] ? ['referrer', 'agent'] : [])];
  const columns = titles.map((title, index) => ({ title, values: rows.map((row) => row?.[index] ?? '') }));
  return { columns, logFields: first[6] ? 10 : 8 };
}

async function fromRows(path: string, workspace: Workspace, request: string): Promise<Found | undefined> {
  const found = sheetAskedOf(await tablesIn(path, workspace, request ? MAX_SCANNED : 0), request);
  if (!found?.table.header) return undefined;
  const { table, isPacked, printer } = found;
  const isDirect = !isPacked && isTidy(table);
  const { columns, sample, dialect } = isDirect ? table : tidied(table);
  const valuesOf = (index: number): string[] => sample.map((row) => row[index] ?? '');
  const start = isDirect ? ((await startOf(path, workspace)) ?? '') : '';
  return {
    columns: columns.map(({ title }, index) => ({ title, values: valuesOf(index) })),
    separator: dialect.separator,
    hasQuotes: start.includes('"'),
    hasBlankRows: isDirect && (table.to - table.from > table.count || /\n[ ,;|\t]*\n$|\n[,;|\t]+$/.test(start)),
    isPartial: table.count > sample.length,
    isDoubtful:
      table.subtotals > 0 ||
      columns.some(({ form = -1, rival }) => rival !== undefined && FORMS[form]?.kind === 'number'),
    printer: isDirect ? undefined : printer,
  };
}

/** The one whose name, or else most of whose columns, the request has. */
function sheetAskedOf(sheets: FoundTable[], request: string): FoundTable | undefined {
  const words = `_${identifier(request.replace(/\S+\.xls[xm]/gi, ''))}_`;
  const has = (name: string): boolean => new RegExp(`_${identifier(name).replace(/^_|s?_?$/g, '')}s?_`).test(words);
  const scores = sheets.map(
    ({ sheet, table }) => (has(sheet) ? MAX_COLUMNS : 0) + table.columns.filter(({ title }) => has(title)).length,
  );
  const [best, rival] = sheets.filter((_, index) => scores[index] === Math.max(...scores));
  return rival ? undefined : best;
}

async function fromJson(path: string): Promise<Found | undefined> {
  const parsed = parseJson(await smallText(path));
  const lists = isFields(parsed) ? Object.entries(parsed).filter(([, value]) => Array.isArray(value)) : [];
  const [key, records] = lists.length === 1 ? (lists[0] as [string, unknown]) : [undefined, parsed];
  const columns = Array.isArray(records) && (!key || /^\w+$/.test(key)) ? columnsOf(records) : undefined;
  return columns && { columns, jsonPath: key ? `$.${key}` : '$' };
}

async function fromJsonLines(path: string, workspace: Workspace): Promise<Found | undefined> {
  const start = (await startOf(path, workspace)) ?? '';
  const lines = start.split('\n').slice(0, start.length >= WHOLE_BELOW ? -1 : undefined);
  const columns = columnsOf(lines.filter((line) => line.trim()).map((line) => parseJson(line)));
  return columns && { columns, jsonPath: '$', isJsonLines: true };
}

/** Undefined unless each is a flat record. */
function columnsOf(records: unknown[]): Found['columns'] | undefined {
  if (!records.every(isFields)) return undefined;
  const titles = [...new Set(records.flatMap((record) => Object.keys(record)))];
  const isFlat = records.every((record) =>
    Object.values(record).every((value) => value === null || typeof value !== 'object'),
  );
  if (!isFlat || titles.some((title) => /["'\\]/.test(title))) return undefined;
  return titles.map((title) => ({ title, values: records.map((record) => String(record[title] ?? '')) }));
}

function identifier(title: string): string {
  const name = title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '');
  return RESERVED.test(name) ? `${name}_` : /^\p{L}/u.test(name) ? name : `_${name}`;
}

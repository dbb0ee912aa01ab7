import { basename, extname } from 'node:path';
import { startOf } from '../../../facts/glance.js';
import { smallText } from '../../../facts/sources.js';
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
  /** For a web server's log: how many fields a line has. */
  logFields?: number;
}

const SEPARATORS = [',', '\t', ';', '|'];
/** A longer start may end within a line, which then does not count. */
const WHOLE_BELOW = 60_000;
const ACCESS_LINE = /^(\S+) \S+ \S+ \[(\S+) \S+\] "(\w+) ([^\s"]+) [^\s"]+" (\d{3}) (\d+|-)(?: "([^"]+)" "([^"]*)")?$/;
const MAX_COLUMNS = 40;
/** Those of SQL's own words that columns and files are often called. */
const RESERVED =
  /^(?:group|order|from|to|index|table|values|default|limit|check|transaction|select|where|when|case|in|is|on|set|all|as|references)$/;

export const isNumber = (value: string): boolean => /^-?(?:0|[1-9]\d*)?(?:\.\d+)?$/.test(value) && /\d/.test(value);

/** Undefined for what is not plainly a table with a header. */
export async function tableIn(path: string, workspace: Workspace): Promise<Table | undefined> {
  const ending = extname(path).toLowerCase();
  const found = await READERS[ending]?.(path, workspace);
  const columns = found?.columns.map((column) => ({ ...column, name: identifier(column.title) })) ?? [];
  const isUsable =
    columns.length > 0 &&
    columns.length <= MAX_COLUMNS &&
    new Set(columns.map(({ name }) => name)).size === columns.length;
  return isUsable ? { ...found, path, name: identifier(basename(path, extname(path))), columns } : undefined;
}

type Found = Omit<Table, 'path' | 'name' | 'columns'> & { columns: Omit<Column, 'name'>[] };

const READERS: Record<string, (path: string, workspace: Workspace) => Promise<Found | undefined>> = {
  '.csv': fromText,
  '.tsv': fromText,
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

async function fromText(path: string, workspace: Workspace): Promise<Found | undefined> {
  const start = (await startOf(path, workspace)) ?? '';
  const header = start.slice(0, start.indexOf('\n'));
  const separator = SEPARATORS.reduce((best, other) =>
    header.split(other).length > header.split(best).length ? other : best,
  );
  const isPartial = start.length >= WHOLE_BELOW;
  const all = rowsOf(isPartial || start.endsWith('\n') ? start : `${start}\n`, separator);
  const [titles = [], ...rows] = all.filter((row) => row.some(Boolean));
  if (rows.length === 0 || titles.some(isNumber)) return undefined;
  const columns = titles.map((title, index) => ({ title, values: rows.map((row) => row[index] ?? '') }));
  return { columns, separator, hasQuotes: start.includes('"'), hasBlankRows: all.length > rows.length + 1, isPartial };
}

/** Only to see what the columns hold. sqlite reads the file itself. */
function rowsOf(text: string, separator: string): string[][] {
  const rows: string[][] = [[]];
  for (const [, quoted, bare = '', end] of text.matchAll(
    new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\\n]*))([${separator}\\n])`, 'gy'),
  )) {
    rows.at(-1)?.push(quoted?.replaceAll('""', '"') ?? bare);
    if (end === '\n') rows.push([]);
  }
  return rows.slice(0, -1);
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

import { NO_VALUE } from '../../../documents/table/forms.js';
import { keptPart } from '../../../privacy/secrets/cutting.js';
import { type Column, isNumber, type Table } from './table.js';

const STRING = /('(?:[^']|'')*'|"[^"]*")/;
/** In `age / 10 * 10` the remainder is meant to go. */
const QUOTIENT = / *\/(?! *(\d+) *\)? *\* *\1\b) */g;
const MAX_VALUE = 24;

const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;
const filled = ({ values }: Column): string[] => values.map((value) => value.trim()).filter(Boolean);

/** One value of each column. Where the request names one, that one, since the query must spell it as the file does. */
export function describeTable({ name, columns }: Table, request: string): string {
  const words = ` ${request.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ')} `;
  const samples = columns.map((column) => {
    const values = filled(column);
    const isNamed = (value: string): boolean =>
      !isNumber(value) &&
      words.includes(
        ` ${value
          .toLowerCase()
          .replace(/[^\p{L}\p{N}]+/gu, ' ')
          .trim()} `,
      );
    const value = values.find(isNamed) ?? values[0] ?? '';
    if (holdsNumbers(column)) return values.find(isNumber);
    return /^(?:true|false)$/.test(value)
      ? value
      : literal(keptPart('', value.slice(0, MAX_VALUE), value.slice(MAX_VALUE)));
  });
  return `Table ${name}(${columns.map((column) => column.name).join(', ')}) has rows like (${samples.join(', ')}).`;
}

/** A lone SELECT, on one line. A quotient is made exact, as the user would expect it. */
export function queryIn(lines: readonly string[], { name, columns, jsonPath }: Table): string | undefined {
  const pieces = lines
    .join('\n')
    .replace(/('[^'\n]*')|--.*|\/\*.*?\*\//g, '$1')
    .replace(/\s*\n\s*/g, ' ')
    .trim()
    .replace(/;$/, '')
    .split(STRING);
  const code = pieces.filter((_, index) => index % 2 === 0).join(' ');
  // With no table, the figures would be the model's own.
  if (!/^(?:select|with)\b.*\bfrom\b/i.test(code) || /;|\b(?:writefile|readfile|edit|load_extension)\s*\(/i.test(code))
    return undefined;
  const hasFlags = columns.some((column) => filled(column).some((value) => /^(?:true|false)$/i.test(value)));
  // A model names the table after the file, ending and folder included, or as it pleases.
  const misnamed = new RegExp(
    `(?<=\\b(?:from|join) )(?:\\w+[./])*${name}[._](?:log|[ct]sv(?:[._]gz)?|xls[xm]|jsonl?|ndjson)\\b`,
    'gi',
  );
  const isOnlyTable = !/\bwith\b|\b(?:extract|trim|substring) *\(|distinct from/i.test(code);
  const named = (piece: string): string =>
    isOnlyTable ? piece.replace(/(?<=\bfrom )[\w./-]+\b(?![\w./(-])/gi, name) : piece;
  return pieces
    .map((piece, index) => {
      if (index % 2 === 1) return jsonPath && hasFlags ? piece.replace(/^'(true|false)'$/i, '$1') : piece;
      const exact = named(piece).replace(misnamed, name).replace(QUOTIENT, ' * 1.0 / ');
      return !jsonPath && hasFlags ? exact.replace(/(?<=[=>] ?)\b(true|false)\b/gi, "'$1'") : exact;
    })
    .join('');
}

/** The words of a command that loads the file into memory, and runs the query on it. */
export function sqliteWords(table: Table, file: string, query: string): string[] {
  const { name, columns, separator, jsonPath, hasBlankRows } = table;
  const start = ['sqlite3', '-header', '-column', ':memory:'];
  const source = table.printer ? '/dev/stdin' : /^\w[\w./-]*$/.test(file) ? file : JSON.stringify(`./${file}`);
  if (jsonPath) {
    const pathOf = (title: string): string => literal(/^\w+$/.test(title) ? `$.${title}` : `$."${title}"`);
    const fields = columns.map((column) => `json_extract(value, ${pathOf(column.title)}) ${column.name}`);
    if (table.isJsonLines) {
      // In this mode a line is taken whole, with its quotes.
      const importing = [
        '.mode ascii',
        String.raw`.separator "\037" "\n"`,
        `.import ${source} raw_${name}`,
        '.mode column',
      ];
      const view = `CREATE VIEW ${name} AS SELECT ${fields.join(', ')} FROM raw_${name} WHERE value GLOB '*{*'`;
      return [...start, `CREATE TABLE raw_${name}(value)`, ...importing, view, query];
    }
    const records = `json_each(CAST(readfile(${literal(file)}) AS TEXT)${jsonPath === '$' ? '' : `, ${literal(jsonPath)}`})`;
    return [...start, `CREATE TABLE ${name} AS SELECT ${fields.join(', ')} FROM ${records}`, query];
  }
  const fields = columns.map((column) => `${column.name} ${holdsNumbers(column) ? 'NUMERIC' : 'TEXT COLLATE NOCASE'}`);
  const cleanings = columns.map((column) => cleaningOf(column, table.isPartial === true));
  const isClean = !cleanings.some(Boolean);
  const loaded = isClean ? name : `raw_${name}`;
  if (table.logFields) {
    const more = table.logFields > 8 ? ', referrer, agent' : '';
    const afterMethod = "substr(request, instr(request, ' ') + 1)";
    const parts = `substr(request, 1, instr(request, ' ') - 1) method, substr(${afterMethod}, 1, instr(${afterMethod}, ' ') - 1) path`;
    return [
      ...start,
      `CREATE TABLE raw_${name}(ip, ident, user, date, zone, request, status NUMERIC, bytes NUMERIC${more})`,
      ...['.mode csv', '.separator " "', `.import ${source} raw_${name}`, '.mode column'],
      `CREATE VIEW ${name} AS SELECT ip, substr(date, 2) time, ${parts}, status, bytes${more} FROM raw_${name}`,
      query,
    ];
  }
  const importing =
    separator === ','
      ? [`.import --csv --skip 1 ${source} ${loaded}`]
      : [
          '.mode csv',
          `.separator ${JSON.stringify(separator)}`,
          `.import --skip 1 ${source} ${loaded}`,
          '.mode column',
        ];
  const cleaned = columns.map((column, index) => `${cleanings[index] ?? ''} ${column.name}`.trim());
  const view = isClean ? [] : [`CREATE VIEW ${name} AS SELECT ${cleaned.join(', ')} FROM ${loaded}`];
  const isBlank = columns.map((column) => `ifnull(${column.name}, '')`).join(' || ');
  const sweep =
    hasBlankRows || (table.isPartial && !table.printer) ? [`DELETE FROM ${loaded} WHERE ${isBlank} = ''`] : [];
  return [...start, `CREATE TABLE ${loaded}(${fields.join(', ')})`, ...importing, ...sweep, ...view, query];
}

function holdsNumbers(column: Column): boolean {
  const values = filled(column).filter((value) => !NO_VALUE.test(value));
  return values.length > 0 && values.every(isNumber);
}

/** To sqlite, a blank is 0 in an average. */
function cleaningOf(column: Column, isPartial: boolean): string | undefined {
  const { name, values } = column;
  if (!holdsNumbers(column))
    return values.some((value) => value !== value.trim()) ? `trim(${name}) COLLATE NOCASE` : undefined;
  if (values.every(isNumber) && !isPartial) return undefined;
  return `CAST(CASE WHEN ${name} GLOB '*[0-9]*' THEN ${name} END AS NUMERIC)`;
}

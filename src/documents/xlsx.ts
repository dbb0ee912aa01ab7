// Read from its XML, since the small libraries lose what changes an answer: merged cells, a time as against a date,
// hidden sheets, and formulas with no saved value.
import { posix } from 'node:path';
import { decode } from '../system/text.js';
import type { Member } from './archives.js';
import { type CellFormat, formatNumber, numberFormat } from './cell-formats.js';
import type { Part } from './document.js';
import { MAX_CELLS } from './limits.js';
import { toCsv } from './table/rows.js';
import { TableScanner } from './table/scan.js';
import { damaged, Unreadable } from './unreadable.js';
import { walkXml, type XmlVisitor } from './xml.js';

type Walk = (path: string | undefined, visitor: XmlVisitor) => Promise<void>;
/** Sparse in both directions. */
type Cells = string[][];

interface Workbook {
  sheets: { name: string; path: string | undefined; isHidden: boolean }[];
  strings: string[];
  /** By a cell's style. */
  formats: CellFormat[];
  is1904: boolean;
}

const MAX_ROWS = 1_048_576;

/** A part for each sheet that holds anything. Its line numbers are the sheet's, while no cell has a line break. */
export async function readXlsx(members: ReadonlyMap<string, Member>, main: string, only?: string): Promise<Part[]> {
  const byLowerCase = new Map([...members].map(([path, member]) => [path.toLowerCase(), member]));
  const walk: Walk = async (path, visitor) => {
    const member = byLowerCase.get(path?.toLowerCase() ?? '');
    if (member) walkXml(decode(await member.read())?.text ?? '', visitor);
  };
  const workbook = await readWorkbook(main, walk);
  if (workbook.sheets.length === 0) throw damaged('Excel file', 'it lists no sheet');
  const wanted = workbook.sheets.filter(({ name }) => !only || name.toLowerCase() === only.toLowerCase());
  if (wanted.length === 0) {
    const names = workbook.sheets.map(({ name }) => JSON.stringify(name)).join(', ');
    throw new Unreadable(`is no sheet of that workbook, which has ${names}.`);
  }
  const parts: Part[] = [];
  for (const { name, path, isHidden } of wanted) {
    if (!byLowerCase.has(path?.toLowerCase() ?? '')) throw damaged('Excel file', `the sheet ${name} is missing`);
    const { cells, unsaved } = await readSheet(path, workbook, walk);
    const notes = [
      isHidden && 'This sheet is hidden.',
      unsaved > 0 &&
        `${unsaved} formulas have no saved value, and stand as written. Save the file in a spreadsheet program to compute them.`,
    ];
    if (cells.length > 0)
      parts.push({ path: name, isSheet: true, ...asTable(cells), note: notes.filter(Boolean).join(' ') || undefined });
  }
  return parts.length > 1 ? parts : [{ text: '', ...parts[0], path: '' }];
}

async function readWorkbook(main: string, walk: Walk): Promise<Workbook> {
  const folder = posix.dirname(main);
  // By id, and by the last word of the type.
  const targets = new Map<string | undefined, string>();
  await walk(posix.join(folder, '_rels', `${posix.basename(main)}.rels`), {
    open(_, { Id, Type = '', Target }) {
      const path = Target && posix.resolve('/', folder, Target.replaceAll('\\', '/')).slice(1);
      if (path) targets.set(Id, path).set(posix.basename(Type), path);
    },
  });
  const workbook: Workbook = { sheets: [], strings: [], formats: [], is1904: false };
  await walk(main, {
    open(tag, attributes) {
      const { name = '', state = '', date1904 = '' } = attributes;
      if (tag === 'workbookPr') workbook.is1904 ||= /^(?:1|true)$/.test(date1904);
      const path = targets.get(Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1] ?? '');
      if (tag === 'sheet' && path) workbook.sheets.push({ name, path, isHidden: /hidden/i.test(state) });
    },
  });
  const codes = new Map<string | undefined, string | undefined>();
  let section = '';
  await walk(targets.get('styles'), {
    open(tag, { numFmtId, formatCode }) {
      if (/^(?:numFmts|cellStyleXfs|cellXfs|dxfs)$/.test(tag)) section = tag;
      if (tag === 'numFmt' && section === 'numFmts') codes.set(numFmtId, formatCode);
      if (tag === 'xf' && section === 'cellXfs')
        workbook.formats.push(numberFormat(Number(numFmtId), codes.get(numFmtId)));
    },
  });
  const texts = new CellTexts();
  await walk(targets.get('sharedStrings') ?? posix.join(folder, 'sharedStrings.xml'), {
    open: (tag) => texts.open(tag),
    text: (text) => texts.add(text),
    close: (tag) => (tag === 'si' ? workbook.strings.push(unescaped(texts.take().t)) : texts.close(tag)),
  });
  return workbook;
}

/** Gathers a cell's text, value and formula, by their tags. */
class CellTexts {
  private found = { t: '', v: '', f: '' };
  private within: 't' | 'v' | 'f' | undefined;
  /** A guide to how Japanese is pronounced. */
  private isPhonetic = false;

  open(tag: string): void {
    this.isPhonetic ||= tag === 'rPh';
    this.within = (tag === 't' || tag === 'v' || tag === 'f') && !this.isPhonetic ? tag : undefined;
    if (tag === 'f') this.add('=');
  }

  add(text: string): void {
    if (this.within) this.found[this.within] += text;
  }

  close(tag: string): void {
    this.within = undefined;
    if (tag === 'rPh') this.isPhonetic = false;
  }

  take(): CellTexts['found'] {
    const { found } = this;
    this.found = { t: '', v: '', f: '' };
    return found;
  }
}

const unescaped = (text: string): string =>
  text
    .replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r\n?/g, '\n');

async function readSheet(
  path: string | undefined,
  { strings, formats, is1904 }: Workbook,
  walk: Walk,
): Promise<{ cells: Cells; unsaved: number }> {
  const cells: Cells = [];
  const texts = new CellTexts();
  let [row, column, unsaved, type, style] = [-1, -1, 0, 'n', 0];
  function endCell(): void {
    const { t, v, f } = texts.take();
    let value = unescaped(t || v);
    if (type === 's') value = v ? (strings[Number(v)] ?? '') : '';
    else if (type === 'b' && v) value = /^(?:1|true)$/.test(v) ? 'true' : 'false';
    else if (type === 'd') value = v.replace(/T00:00:00(?:\.0+)?Z?$/, '').replace('T', ' ');
    else if (type === 'n' && v) value = formatNumber(v, formats[style], is1904);
    if (f && !value && type !== 'str') [value, unsaved] = [f, unsaved + 1];
    if (!value) return;
    if (!(row >= 0 && row < MAX_ROWS)) throw damaged('Excel file', 'a cell lies outside its sheet');
    cells[row] ??= [];
    (cells[row] as string[])[column] = value;
  }
  await walk(path, {
    open(tag, { r, t = 'n', s, ref }) {
      if (tag === 'row') [row, column] = [r ? Number(r) - 1 : row + 1, -1];
      else if (tag === 'c') [column, type, style] = [r ? placeOf(r).column : column + 1, t, Number(s ?? 0)];
      else if (tag === 'mergeCell' && ref) fillDown(cells, ref);
      else texts.open(tag);
    },
    text: (text) => texts.add(text),
    close: (tag) => (tag === 'c' ? endCell() : texts.close(tag)),
  });
  return { cells, unsaved };
}

function placeOf(reference: string): { row: number; column: number } {
  const [, letters = 'A', digits] = /^\$?([A-Z]{1,3})\$?(\d*)/.exec(reference) ?? [];
  let column = 0;
  for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
  return { row: Number(digits) - 1, column: column - 1 };
}

/** A label that is merged over several rows belongs to each. A number does not: a sum would count it again. */
function fillDown(cells: Cells, range: string): void {
  const [from = '', to = from] = range.split(':');
  const [{ row: top, column }, { row: bottom }] = [placeOf(from), placeOf(to)];
  const value = cells[top]?.[column];
  if (!value || Number.isFinite(Number(value))) return;
  for (const row of cells.slice(top + 1, bottom + 1)) if (row) row[column] ??= value;
}

/** Columns that hold nothing are left out. */
function asTable(cells: Cells): Pick<Part, 'text' | 'table'> {
  const used = new Set<number>();
  cells.forEach((row) => void row.forEach((_, column) => void used.add(column)));
  const columns = [...used].sort((a, b) => a - b);
  if (cells.filter(Boolean).length * columns.length > MAX_CELLS)
    throw new Unreadable(`has a sheet of over ${MAX_CELLS} cells, the limit. Save that sheet as CSV.`);
  const rows = Array.from(cells, (row) => (row ? columns.map((column) => row[column] ?? '') : []));
  const scanner = new TableScanner({ separator: ',', isQuoted: true });
  for (const row of rows) scanner.add(row);
  return { text: toCsv(rows), table: scanner.finish() };
}

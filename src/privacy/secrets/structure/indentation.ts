import { readBrackets } from './brackets.js';
import { branch, type Field } from './field.js';

/** What grep, `cat -n` and `docker compose logs` put before a line. */
const MARGIN =
  /^(?:(?:[\w./-]{1,200}?[:-])?\d{1,7}[:-](?![\d:])| {0,6}\d{1,7}\t|[\w.-]{1,64} {1,32}\| |[\w./-]{1,200}\.(?:ya?ml|json)[:-])/;
/** A diff's or a comment's sign, indentation, a list's dashes, and a name that may be quoted. */
const LINE = /^([+<>#]?)([ \t]*)((?:- +)*)(?:(["']?)([\w./@-]+)\4(?: *:(?: +|$)| += +))?/;
const VALUE = /^(?:[&!]\S+ +)?(?:"((?:[^"\\]|\\.){0,8192})"|'((?:[^']|''){0,8192})'|(.*))/d;

interface Level {
  column: number;
  /** What holds the fields in this column, and the latest of them. */
  group: Field;
  last?: Field;
  firstName: string;
}

/** YAML, and whatever else puts a field on a line and shows its depth by indentation. */
export function readIndented(text: string): Field[] {
  const fields: Field[] = [];
  const levels: Level[] = [];
  for (const { 0: row, index } of text.matchAll(/[^\r\n]+/g)) {
    const margin = MARGIN.exec(row)?.[0].length ?? 0;
    const line = row.slice(margin).trimEnd();
    if (/^(?:---|\.\.\.|--)$/.test(line)) levels.length = 0;
    const [lead = '', sign = '', indent = '', dash = '', , name = ''] = LINE.exec(line) ?? [];
    const rest = line.slice(lead.length);
    if (!name && (!rest || rest.startsWith('#') || sign === '#' || /^-+$/.test(rest))) continue;

    const column = sign.length + indent.length + dash.length;
    while ((levels.at(-1)?.column ?? -1) > column) levels.pop();
    let level = levels.at(-1);
    // In a diff, a dash at the very start removes a line and opens no item.
    const opensItem = dash && (indent || dash.length === 2);
    if (level && level.column === column && (opensItem || (name ? name === level.firstName : column === 0))) {
      levels.pop();
      level = undefined;
    }
    if (!level || level.column < column) {
      level = { column, group: branch('', levels.at(-1)?.last), firstName: name };
      levels.push(level);
      fields.push(level.group);
    }
    const at = index + margin;
    level.last = { name, ...valueIn(rest, at + lead.length), lineStart: at + column, parent: level.group };
    fields.push(level.last);
    if (name && /^[[{]./.test(rest)) for (const inner of flowIn(level.last, rest, at + lead.length)) fields.push(inner);
  }
  return fields;
}

function flowIn(field: Field, flow: string, offset: number): Field[] {
  return readBrackets(flow).map((inner) =>
    Object.assign(inner, { start: inner.start + offset, end: inner.end + offset, parent: inner.parent ?? field }),
  );
}

function valueIn(rest: string, offset: number): Pick<Field, 'start' | 'end' | 'isQuoted'> {
  const [, double, single, bare] = VALUE.exec(rest)?.indices ?? [];
  const [start, end] = double ?? single ?? bare ?? [0, 0];
  const comment = bare ? rest.slice(start).search(/(?:^| )#/) : -1;
  const length = comment < 0 ? end - start : rest.slice(start, start + comment).trimEnd().length;
  return { start: offset + start, end: offset + start + length, isQuoted: !bare };
}

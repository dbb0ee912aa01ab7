import { stripVTControlCharacters } from 'node:util';
import { eastAsianWidth } from 'get-east-asian-width';
import { printable } from '../privacy/control-characters.js';

export type Style = (text: string) => string;

const TAKES_NO_CELL = /[\p{Mn}\p{Me}\p{Cf}]/u;
const EMOJI_PRESENTATION = 0xfe0f;

/** Terminals disagree about joined emoji. This takes the widest reading, so that nothing is pushed off the edge. */
export function widthOf(text: string): number {
  let width = 0;
  for (const character of text.includes('\x1b') ? stripVTControlCharacters(text) : text) {
    const code = character.codePointAt(0) ?? 0;
    if (code < 0x300 || code === EMOJI_PRESENTATION) width += 1;
    else if (!TAKES_NO_CELL.test(character)) width += eastAsianWidth(code);
  }
  return width;
}

/** Foreign text as one safe line. */
export function oneLine(text: string): string {
  return printable(text).replace(/[\t\n]+/g, ' ');
}

/** Shortens unstyled text with an ellipsis. */
export function clip(text: string, width: number): string {
  return widthOf(text) <= width ? text : `${splitByWidth(text, width - 1)[0]}…`;
}

/** Foreign text as safe rows, broken at spaces. `mark` leads the first row, and the others line up after it. */
export function paragraph(text: string, width: number, mark = ' ', style: Style = String): string[] {
  const indent = ' '.repeat(widthOf(mark));
  return printable(text)
    .replaceAll('\t', '    ')
    .split('\n')
    .flatMap((line) => wrapLine(line, width - indent.length))
    .map((row, index) => (index === 0 ? mark : indent) + style(row));
}

/** As `paragraph`, but the rest of a long line is indented, so that each item of a list stands out. */
export function listRows(text: string, width: number): string[] {
  return text.split('\n').flatMap((line) => {
    const whole = paragraph(line, width);
    return whole.length === 1 ? whole : paragraph(line, width - 4).map((row, index) => (index ? `    ${row}` : row));
  });
}

/** Foreign phrases with a dot between them. A row ends inside a phrase only when that phrase is too long for one. */
export function phrases(parts: string[], width: number, indent = ' '): string[] {
  const pieces = parts.map(oneLine).flatMap((part) => wrapLine(part, width - indent.length));
  return pack(pieces, ' · ', width - indent.length + 1).map((row) => indent + row.slice(1));
}

/** Fills rows with items that are safe and short already, and never splits one. */
export function pack(items: string[], separator: string, width: number): string[] {
  const rows: string[] = [];
  for (const item of items) {
    const joined = `${rows.at(-1)}${separator}${item}`;
    if (rows.length > 0 && widthOf(joined) <= width) rows[rows.length - 1] = joined;
    else rows.push(` ${item}`);
  }
  return rows;
}

function wrapLine(line: string, width: number): string[] {
  const rows: string[] = [];
  let row = '';
  let used = 0;
  for (const [word] of line.trimEnd().matchAll(/ *[^ ]+/g)) {
    const needed = widthOf(word);
    if (used + needed <= width) {
      row += word;
      used += needed;
      continue;
    }
    if (row) rows.push(row);
    const pieces = splitByWidth(row ? word.trimStart() : word, width);
    row = pieces.pop() ?? '';
    used = widthOf(row);
    for (const piece of pieces) rows.push(piece);
  }
  return [...rows, row];
}

function splitByWidth(text: string, width: number): string[] {
  const pieces: string[] = [];
  let piece = '';
  let used = 0;
  for (const character of text) {
    const needed = widthOf(character);
    if (used + needed > width && piece) {
      pieces.push(piece);
      [piece, used] = ['', 0];
    }
    piece += character;
    used += needed;
  }
  return [...pieces, piece];
}

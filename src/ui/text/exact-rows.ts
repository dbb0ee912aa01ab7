import { printable } from '../../privacy/control-characters.js';
import type { Style } from '../../text/columns.js';
import { widthOf } from '../../text/columns.js';
import type { Theme } from './theme.js';

/** Marks the place in a row where the terminal's cursor belongs. No foreign text can hold it. */
export const CURSOR = '\0';

/** One column short of the other gutters: a break at a space shows that space, and a break inside a word none. */
const WRAP_GUTTER = ' ↪';

export interface ExactLayout {
  width: number;
  theme: Theme;
  /** What leads the first line, and each line after a real newline. */
  gutters: [first: string, next: string];
  style?: Style;
  /** An index into the text. */
  cursor?: number;
}

/** Lays out text in which every byte counts: a wrap never looks like a newline, nor a tab like spaces. */
export function exactRows(text: string, { width, theme, gutters, style = String, cursor }: ExactLayout): string[] {
  const shown = cursor === undefined ? spell(text) : spell(text.slice(0, cursor)) + CURSOR + spell(text.slice(cursor));
  return shown.split('\n').flatMap((line, lineIndex) => {
    const gutter = gutters[lineIndex === 0 ? 0 : 1];
    const rows = breakLine(line, width - widthOf(gutter), width - WRAP_GUTTER.length);
    return rows.map((row, index) => (index === 0 ? gutter : theme.dim(WRAP_GUTTER)) + style(row));
  });
}

/** At most `room` of the rows, with the cursor's among them. */
export function aroundCursor(rows: string[], room: number): string[] {
  const cursorRow = rows.findIndex((row) => row.includes(CURSOR));
  const top = Math.max(0, Math.min(cursorRow - Math.floor(room / 2), rows.length - room));
  return rows.slice(top, top + room);
}

function spell(text: string): string {
  return printable(text.replaceAll('\r', '^M')).replaceAll('\t', '⇥');
}

function breakLine(line: string, firstRoom: number, nextRoom: number): string[] {
  const rows: string[] = [];
  let row = '';
  let used = 0;
  for (const character of line) {
    const needed = widthOf(character);
    if (row && used + needed > (rows.length === 0 ? firstRoom : nextRoom)) {
      const end = breakPoint(row, character);
      rows.push(row.slice(0, end));
      row = row.slice(end);
      used = widthOf(row);
    }
    row += character;
    used += needed;
  }
  return [...rows, row];
}

/** Before the last run of spaces, because a space at the end of a row cannot be seen. */
function breakPoint(row: string, next: string): number {
  const lastSpaces = (row + next).search(/ +[^ ]*$/);
  return lastSpaces > 2 ? lastSpaces : row.length;
}

import type { Style } from '../../text/columns.js';
import { exactRows } from './exact-rows.js';
import { shortenLongLines } from './long-lines.js';
import type { Theme } from './theme.js';

/** Colours the lines of a unified diff. */
export function diffRows(lines: string[], width: number, theme: Theme): string[] {
  return shortenLongLines(lines).flatMap((line) =>
    exactRows(line, { width, theme, gutters: [' ', ' '], style: styleOf(line, theme) }),
  );
}

function styleOf(line: string, theme: Theme): Style {
  if (line.startsWith('+')) return theme.green;
  if (line.startsWith('-')) return theme.red;
  return line.startsWith('@@') ? theme.cyan : theme.dim;
}

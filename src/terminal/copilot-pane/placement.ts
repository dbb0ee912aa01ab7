import { Failure } from '../../core/failure.js';
import type { PaneInfo } from './panes.js';

export interface Size {
  columns: number;
  rows: number;
}

const BESIDE_FROM_COLUMNS = 140;
const MIN_COPILOT: Size = { columns: 30, rows: 6 };
const MIN_SHELL: Size = { columns: 30, rows: 3 };

/** The flags of split-window and join-pane that put a copilot by a pane of this size, as large as it was before. */
export function splitFlags(space: Size, earlier?: Size): string[] {
  const fits = (side: keyof Size, size: number): boolean =>
    size >= MIN_COPILOT[side] && space[side] - size - 1 >= MIN_SHELL[side];
  const columns = Math.max(MIN_COPILOT.columns, Math.floor(space.columns * 0.4));
  const rows = Math.max(MIN_COPILOT.rows, Math.floor(space.rows / 2));
  const canGoBeside = fits('columns', columns) && space.rows >= MIN_COPILOT.rows;
  const canGoBelow = fits('rows', rows) && space.columns >= MIN_COPILOT.columns;

  if (canGoBeside && (space.columns >= BESIDE_FROM_COLUMNS || !canGoBelow)) {
    return ['-h', '-l', String(earlier && fits('columns', earlier.columns) ? earlier.columns : columns)];
  }
  if (canGoBelow) return ['-v', '-l', String(earlier && fits('rows', earlier.rows) ? earlier.rows : rows)];
  throw new Failure(
    'failed',
    `There is no room for the copilot in ${space.columns} columns by ${space.rows} rows. ` +
      'Enlarge the pane or the window, or use `panemate ask`.',
  );
}

/** The size with no pane zoomed, which is what a split divides. The layout has `WxH,X,Y,ID` for each pane. */
export function unzoomedSize(pane: PaneInfo): Size {
  const cell = new RegExp(`\\d+x\\d+(?=,\\d+,\\d+,${pane.id.slice(1)}(?![\\dx]))`).exec(pane.layout);
  return parseSize(cell?.[0] ?? '') ?? { columns: 0, rows: 0 };
}

export function parseSize(text: string): Size | undefined {
  const found = /^(\d+)x(\d+)$/.exec(text);
  return found ? { columns: Number(found[1]), rows: Number(found[2]) } : undefined;
}

import { widthOf } from '../../text/columns.js';
import { CURSOR } from '../text/exact-rows.js';

export interface Screen {
  readonly columns: number;
  readonly rows: number;
  write(text: string): unknown;
}

const HIDE_CURSOR = '\x1b[?25l';
const SHOW_CURSOR = '\x1b[?25h';
const WRAP_OFF = '\x1b[?7l';
const WRAP_ON = '\x1b[?7h';
const ERASE_ROW = '\x1b[2K';
const ERASE_BELOW = '\x1b[J';
const ERASE_ALL = '\x1b[H\x1b[2J\x1b[3J';
const BEGIN_FRAME = '\x1b[?2026h';
const END_FRAME = '\x1b[?2026l';

/** A terminal that nobody has given a size reports 0. */
export function sizeOf(screen: Screen): { width: number; height: number } {
  return { width: screen.columns || 80, height: screen.rows || 24 };
}

/**
 * The last rows of a terminal, drawn again in place. Settled rows are printed above them once and then belong to the
 * terminal's scrollback, so a frame costs the same however long the conversation is.
 */
export class LiveRegion {
  private readonly screen: Screen;
  private drawn: string[] = [];
  private drawnWidth = 0;
  /** What lies between the region's top and the cursor, row by row. */
  private beforeCursor: string[] = [];

  constructor(screen: Screen) {
    this.screen = screen;
  }

  draw(settled: string[], wanted: string[]): void {
    const { width, height } = sizeOf(this.screen);
    const live = wanted.slice(-height);
    const onScreen = settled.length === 0 && width === this.drawnWidth ? this.drawn : [];
    if (live.length === onScreen.length && live.every((row, index) => row === onScreen[index])) return;

    const rows = live.map((row, index) => {
      const isLast = index === live.length - 1;
      if (!isLast && row === onScreen[index]) return '';
      return (isLast ? ERASE_BELOW : ERASE_ROW) + row.replace(CURSOR, '');
    });
    const frame = this.toTop(width) + settledText(settled) + WRAP_OFF + rows.join('\r\n') + this.placeCursor(live);
    this.screen.write(BEGIN_FRAME + HIDE_CURSOR + frame + WRAP_ON + END_FRAME);
    this.drawn = live;
    this.drawnWidth = width;
  }

  /** Leaves only the settled rows, with the cursor below them. */
  close(settled: string[]): void {
    this.screen.write(this.toTop(sizeOf(this.screen).width) + settledText(settled) + ERASE_BELOW + SHOW_CURSOR);
    this.forget();
  }

  /** Empties the screen and its scrollback, for a caller that will print everything again. */
  wipe(): void {
    this.screen.write(ERASE_ALL);
    this.forget();
  }

  private forget(): void {
    this.drawn = [];
    this.beforeCursor = [];
  }

  /** A terminal that has become narrower has wrapped the rows that no longer fit. */
  private toTop(width: number): string {
    const heights = this.beforeCursor.map((row) => Math.ceil(Math.min(widthOf(row), this.drawnWidth) / width) || 1);
    return up(heights.reduce((sum, height) => sum + height, -1));
  }

  /** Prints the row again up to the mark, so that the terminal's own idea of widths decides the column. */
  private placeCursor(live: string[]): string {
    const index = live.findIndex((row) => row.includes(CURSOR));
    const lead = live[index]?.split(CURSOR)[0];
    this.beforeCursor = lead === undefined ? [...live.slice(0, -1), ''] : [...live.slice(0, index), lead];
    if (lead === undefined) return '\r';
    return up(live.length - 1 - index) + lead + (lead.includes('\x1b') ? '\x1b[0m' : '') + SHOW_CURSOR;
  }
}

function up(rows: number): string {
  return rows > 0 ? `\r\x1b[${rows}A` : '\r';
}

function settledText(rows: string[]): string {
  return rows.map((row) => `${ERASE_ROW}${row}\r\n`).join('');
}

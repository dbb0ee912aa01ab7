import type { PickOption } from '../../core/session.js';
import { clip, oneLine } from '../../text/columns.js';
import { editField, type TextField } from '../card/text-field.js';
import type { Key } from '../screen/keyboard.js';
import { aroundCursor, exactRows } from '../text/exact-rows.js';
import { matching } from '../text/matching.js';
import type { Theme } from '../text/theme.js';

const MAX_ROWS = 10;
/** The title and the line that is typed in. */
const OWN_ROWS = 2;
const TAKES = ['enter', 'tab'];
const CANCELS = ['escape', 'ctrl+c', 'ctrl+d', 'ctrl+g'];
const STEPS: Record<string, number> = { up: -1, 'ctrl+p': -1, down: 1, 'ctrl+n': 1, 'ctrl+r': 1 };
const PAGES: Record<string, number> = { pageUp: -1, pageDown: 1 };

/** Chooses from a list in place of the editor. What is typed narrows the list. */
export class Picker {
  private readonly title: string;
  private readonly options: readonly PickOption[];
  private readonly onEnd: (value: string | undefined) => void;
  private query: TextField;
  private found: PickOption[];
  private current = 0;
  private top = 0;
  private room = 1;

  constructor(title: string, options: readonly PickOption[], onEnd: (value: string | undefined) => void, query = '') {
    this.title = title;
    this.options = options;
    this.onEnd = onEnd;
    this.query = { text: query, cursor: query.length };
    this.found = matching(options, query);
  }

  get hasQuery(): boolean {
    return this.query.text !== '';
  }

  press(key: Key): void {
    const { name } = key;
    const step = STEPS[name] ?? (PAGES[name] ?? 0) * this.room;
    const chosen = this.found[this.current];
    if (CANCELS.includes(name)) this.cancel();
    else if (TAKES.includes(name)) chosen && this.onEnd(chosen.value);
    else if (step) this.current = Math.max(0, Math.min(this.current + step, this.found.length - 1));
    else {
      const { text } = this.query;
      this.query = editField(this.query, key);
      if (this.query.text === text) return;
      this.found = matching(this.options, this.query.text);
      this.current = 0;
    }
  }

  cancel(): void {
    this.onEnd(undefined);
  }

  render(width: number, theme: Theme, height: number): string[] {
    const { found, current } = this;
    this.room = Math.max(1, Math.min(MAX_ROWS, height - OWN_ROWS));
    this.top = Math.min(current, Math.max(this.top, current - this.room + 1));
    const rows = found.slice(this.top, this.top + this.room).map(({ label }, offset) => {
      const text = clip(oneLine(label.slice(0, 2 * width)), width - 3);
      return this.top + offset === current ? theme.cyan(` ▸ ${text}`) : `   ${text}`;
    });
    const count = found.length > 0 ? `${current + 1} of ${found.length}` : 'no match';
    const title = clip(`── ${oneLine(this.title)} · ${count} · enter takes · esc leaves `, width);
    const { text, cursor } = this.query;
    const typed = exactRows(text, { width, theme, gutters: [theme.cyan.bold(' › '), '   '], cursor });
    return [theme.dim(title.padEnd(width, '─')), ...rows, ...aroundCursor(typed, 1)];
  }
}

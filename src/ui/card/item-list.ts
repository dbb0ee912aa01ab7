import { exactRows } from '../text/exact-rows.js';
import type { Theme } from '../text/theme.js';

/** One name, with every byte of it in sight. A name cannot fake a row of its own. */
export function itemRows(item: string, mark: string, width: number, theme: Theme): string[] {
  return exactRows(item.replaceAll('\n', '^J'), { width, theme, gutters: [mark, mark] });
}

/** The items of a card, of which the user may leave some out. Only those in view are laid out. */
export class ItemList {
  private readonly items: string[];
  private unticked = new Set<number>();
  private current = 0;
  private top = 0;
  private room = 1;

  constructor(items: string[]) {
    this.items = items;
  }

  get leftOut(): number[] {
    return [...this.unticked].sort((a, b) => a - b);
  }

  get length(): number {
    return this.items.length;
  }

  /** False for a key that is not the list's. */
  press(name: string): boolean {
    const { current, room, length, unticked } = this;
    const step = new Map(
      Object.entries({ up: -1, down: 1, pageUp: -room, pageDown: room, home: -length, end: length }),
    );
    if (step.has(name)) this.current = Math.max(0, Math.min(current + (step.get(name) ?? 0), length - 1));
    else if (name === 'left') this.unticked = new Set(this.items.keys());
    else if (name === 'right') unticked.clear();
    else if (name !== 'space') return false;
    else if (!unticked.delete(current)) unticked.add(current);
    return true;
  }

  /** At most `room` rows, which is 2 or more. The last one has the count. */
  render(width: number, room: number, theme: Theme): string[] {
    this.room = room - 1;
    this.top = Math.min(this.current, Math.max(this.top, this.current - this.room + 1));
    const inView = this.items.slice(this.top, this.top + this.room).map((item, offset) => {
      const index = this.top + offset;
      const mark = `${index === this.current ? theme.cyan(' ▸') : '  '} ${this.unticked.has(index) ? '[ ]' : '[x]'} `;
      return itemRows(item, mark, width, theme);
    });
    while (this.top < this.current && inView.slice(0, this.current - this.top + 1).flat().length > this.room) {
      inView.shift();
      this.top++;
    }
    const leftOut = this.unticked.size > 0 ? theme.yellow(` · ${this.unticked.size} left out`) : '';
    return [...inView.flat().slice(0, this.room), theme.dim(`   ${this.current + 1} of ${this.length}`) + leftOut];
  }
}

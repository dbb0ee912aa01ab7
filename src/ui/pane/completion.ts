import type { AutocompleteItem, AutocompleteProvider } from '@earendil-works/pi-tui';
import type { CommandOutline } from '../../core/session.js';
import { oneLine } from '../../text/columns.js';

/** As `Session.complete`. */
export type Complete = (line: string) => Promise<string[]>;

/** The unfinished text before the cursor, and what could stand in its place. */
interface Gap {
  typed: string;
  candidates(): Promise<AutocompleteItem[]>;
}

export const COMMAND_NAME = /^\/\S*$/;
const COMMAND_WITH_ARGUMENT = /^\/(\S+) +(.*)$/;
const MENTION = /(?:^|\s)@(\S*)$/;

/** Completes the name of a /command, its argument, and an @path. */
export function completion(commands: CommandOutline[], complete: Complete): AutocompleteProvider {
  function gapAt(lines: string[], line: number, column: number): Gap | undefined {
    const text = lines.join('\n');
    if (COMMAND_NAME.test(text)) return { typed: text, candidates: async () => commandItems(commands, text) };
    const before = lines[line]?.slice(0, column) ?? '';
    const [, name, argument] = (line === 0 && COMMAND_WITH_ARGUMENT.exec(before)) || [];
    const mention = MENTION.exec(before)?.[1];
    const typed = mention ?? (commands.some((known) => known.name === name) ? argument : undefined);
    const asked = mention === undefined ? before : `@${mention}`;
    return typed === undefined ? undefined : { typed, candidates: async () => itemsOf(await complete(asked)) };
  }

  return {
    getSuggestions: async (lines, line, column) => {
      const gap = gapAt(lines, line, column);
      if (!gap) return null;
      // A folder that cannot be listed is no reason to interrupt the typing.
      const items = (await gap.candidates().catch(() => [])).filter(({ value }) => value.startsWith(gap.typed));
      return items.length > 0 ? { items, prefix: gap.typed } : null;
    },
    applyCompletion: (lines, cursorLine, cursorCol, { value }) => {
      const typed = gapAt(lines, cursorLine, cursorCol)?.typed;
      // After fast typing the list can be behind the text, and must not replace it.
      if (typed === undefined || !value.startsWith(typed)) return { lines, cursorLine, cursorCol };
      const line = lines[cursorLine] ?? '';
      const end = COMMAND_NAME.test(lines.join('\n')) ? line.length : cursorCol;
      const head = line.slice(0, end - typed.length) + value + (value.endsWith('/') ? '' : ' ');
      return { lines: lines.with(cursorLine, head + line.slice(end)), cursorLine, cursorCol: head.length };
    },
  };
}

function commandItems(commands: CommandOutline[], typed: string): AutocompleteItem[] {
  const items = commands.map(({ name, summary }) => ({ value: `/${name}`, label: `/${name}`, description: summary }));
  // A bare slash keeps the given order, so that Enter on it is a harmless /help.
  return typed === '/' ? items : items.sort((a, b) => a.value.length - b.value.length);
}

/** A file's name can hold anything, and one that cannot be typed is not offered. */
function itemsOf(values: string[] = []): AutocompleteItem[] {
  return values.filter((value) => oneLine(value) === value).map((value) => ({ value, label: value }));
}

import { Failure } from '../../core/failure.js';
import type { CommandOutline } from '../../core/session.js';
import { pack, paragraph, widthOf } from '../../text/columns.js';
import { type Screen, sizeOf } from '../screen/live-region.js';
import type { Theme } from '../text/theme.js';
import type { TranscriptBlock } from './transcript.js';

type Item = [name: string, meaning: string];

const KEYS: Item[] = [
  ['enter', 'Send the request, or answer a card'],
  ['ctrl-j', 'Start a new line'],
  ['ctrl-g', 'Write the request in $EDITOR'],
  ['ctrl-s', 'Dictate: start the microphone, or end the recording'],
  ['up, ctrl-r', 'Recall earlier requests, or search them'],
  ['esc', 'Stop the model, or decline a card'],
  ['tab', 'Complete a /command or an @path, or move between your text and a card'],
  ['shift-tab', 'Change the mode'],
  ['ctrl-t', 'Unfold or fold thinking'],
  ['ctrl-o', "Ask why a command failed, or hand over a running one's output"],
  ['ctrl-c', 'Interrupt; twice to quit'],
];

const IN_BRIEF =
  'esc stops · ctrl-r searches · shift-tab: mode · ctrl-o: why? · ctrl-d quits. /help WORD explains one, and the whole list is above.';
const MAX_NAME_WIDTH = 18;
/** A gap, the editor with its rule, and the status line. */
const ROWS_BELOW = 4;

export function greetingRows(width: number, theme: Theme): string[] {
  return [
    ` ${theme.bold('panemate')}`,
    ...paragraph('Ask about your shell, or say what to do. /help lists keys and commands.', width, ' ', theme.dim),
  ];
}

/** With words, only what has them. A list that is taller than the pane ends in a summary, which stays in view. */
export function helpFor(words: string, commands: CommandOutline[], theme: Theme, screen: Screen): TranscriptBlock {
  const named = commands.map(
    ({ name, argumentHint = '', summary }): Item => [`/${name} ${argumentHint}`.trim(), summary],
  );
  if (words) {
    const wanted = words.toLowerCase();
    const byName = named.filter(([name]) => name.split(' ')[0] === `/${wanted.replace(/^\//, '')}`);
    const byWord = [...named, ...KEYS].filter((item) => item.join(' ').toLowerCase().includes(wanted));
    const found = wanted === 'keys' ? KEYS : byName.length > 0 ? byName : byWord;
    if (found.length === 0) throw new Failure('usage', `No command or key has “${words}”. /help lists them all.`);
    return (width) => tableRows([found], width, theme);
  }
  return (width) => {
    const rows = tableRows([named, KEYS], width, theme);
    if (rows.length + ROWS_BELOW <= sizeOf(screen).height) return rows;
    const names = commands.map(({ name }) => theme.cyan(`/${name}`));
    return [...rows, '', ...pack(names, ' ', width), ...paragraph(IN_BRIEF, width, ' ', theme.dim)];
  };
}

function tableRows(groups: Item[][], width: number, theme: Theme): string[] {
  const limit = Math.min(MAX_NAME_WIDTH, width / 3);
  const column = Math.max(
    0,
    ...groups
      .flat()
      .map(([name]) => widthOf(name))
      .filter((size) => size <= limit),
  );
  const rows = ([name, meaning]: Item): string[] =>
    widthOf(name) <= column
      ? paragraph(meaning, width, ` ${theme.cyan(name.padEnd(column))}  `)
      : [...paragraph(name, width, ' ', theme.cyan), ...paragraph(meaning, width, ' '.repeat(column + 3))];
  return groups.flatMap((items, at) => [...(at > 0 ? [''] : []), ...items.flatMap(rows)]);
}

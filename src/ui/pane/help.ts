import type { CommandOutline } from '../../core/session.js';
import { paragraph, widthOf } from '../../text/columns.js';
import type { Theme } from '../text/theme.js';

type Item = [name: string, meaning: string];

const KEYS: Item[] = [
  ['enter', 'Send the request, or answer a card'],
  ['ctrl-j', 'Start a new line'],
  ['ctrl-g', 'Write the request in $EDITOR'],
  ['up, ctrl-r', 'Recall earlier requests, or search them'],
  ['esc', 'Stop the model, or decline a card'],
  ['tab', 'Complete a /command or an @path, or move between your text and a card'],
  ['shift-tab', 'Change the mode'],
  ['ctrl-t', 'Unfold or fold thinking'],
  ['ctrl-o', "Ask why a command failed, or hand over a running one's output"],
  ['ctrl-c', 'Interrupt; twice to quit'],
];

const MAX_NAME_WIDTH = 18;

export function greetingRows(width: number, theme: Theme): string[] {
  return [
    ` ${theme.bold('panemate')}`,
    ...paragraph('Ask about your shell, or say what to do. /help lists keys and commands.', width, ' ', theme.dim),
  ];
}

export function helpRows(commands: CommandOutline[], width: number, theme: Theme): string[] {
  const named = commands.map(
    ({ name, argumentHint = '', summary }): Item => [`/${name} ${argumentHint}`.trim(), summary],
  );
  const limit = Math.min(MAX_NAME_WIDTH, width / 3);
  const column = Math.max(0, ...[...KEYS, ...named].map(([name]) => widthOf(name)).filter((size) => size <= limit));
  const rows = ([name, meaning]: Item): string[] =>
    widthOf(name) <= column
      ? paragraph(meaning, width, ` ${theme.cyan(name.padEnd(column))}  `)
      : [...paragraph(name, width, ' ', theme.cyan), ...paragraph(meaning, width, ' '.repeat(column + 3))];
  // A small pane keeps only the end in view, and the commands can also be seen by typing a slash.
  return [...named.flatMap(rows), '', ...KEYS.flatMap(rows)];
}

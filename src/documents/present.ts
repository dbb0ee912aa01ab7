import type { Document, Part } from './document.js';
import { WHOLE_TABLE } from './format.js';
import { counted, sampleOf, summaryOf } from './table/describe.js';
import { isTidy } from './table/tidy.js';

export interface Naming {
  /** What was read, as `read_file` takes it. Absent where no tool reaches it, as in a pipe. */
  name?: string;
  /** The command that prints a part of it, where one can. */
  commandFor?(path: string): string;
  /** Any command can read it as it is. */
  isPlain?: boolean;
}

/** A name in an archive may hold anything, and must not read as two lines. */
const shownName = (path: string): string => (/\p{Cc}/u.test(path) ? JSON.stringify(path) : path);

export const isSingle = (document: Document): document is [Part] => document.length === 1 && !document[0]?.path;

export const isWorkbook = (document: Document): boolean =>
  document.every(({ isSheet, path }) => isSheet && !path.includes('/'));

/** All of it, as a model gets it: a table as its columns, count and first rows, and an archive as its list and then its texts. */
export function present(document: Document, naming: Naming): string {
  if (isSingle(document)) return presentPart(document[0], naming);
  const opened = document.filter(({ text }) => text);
  return [
    ...listingOf(document, naming.name),
    ...opened.map((part) => `\n==> ${shownName(part.path)} <==\n${presentPart(part, naming).trimEnd()}`),
  ].join('\n');
}

export function listingOf(document: Document, name?: string): string[] {
  const kind = isWorkbook(document)
    ? `A workbook of ${document.length} sheets`
    : `An archive of ${counted(document.length, 'part')}`;
  const lines = document.map(({ path, bytes, table, unread }) => {
    const size = table ? counted(table.count, 'row') : bytes !== undefined && `${bytes} bytes`;
    return `${shownName(path)}${size ? ` (${size})` : ''}${unread ? ` ${unread}` : ''}`;
  });
  return [`[${kind}.${name ? ` To read one, name it as ${name}/NAME.` : ''}]`, ...lines];
}

function presentPart(
  { path, text, table, tableFault, note = tableFault && `It ${tableFault}` }: Part,
  { name, commandFor, isPlain }: Naming,
): string {
  const bracketed = (...sentences: (string | false | undefined)[]): string =>
    `[${sentences.filter(Boolean).join(' ')}]`;
  if (!table?.count) return `${text ?? ''}${note ? `\n${bracketed(note)}` : ''}`;
  const command = !(isPlain && isTidy(table)) && commandFor?.(path);
  const means = command
    ? `To count or compute, pipe from \`${command}\`, which prints the header and all rows as plain CSV.`
    : commandFor && 'To count or compute, run a command on the file.';
  if (text !== undefined && text.length <= WHOLE_TABLE)
    return `${text.trimEnd()}\n${bracketed(summaryOf(table), note, command && means)}`;
  // With no file to run a command on, the rows are all that there is.
  if (!name && !path) return `${bracketed(summaryOf(table), note)}\n${text}`;
  const more = name && !path && 'For more rows, read it with start_line.';
  return `${bracketed(summaryOf(table), note, 'It begins:')}\n${sampleOf(table)}\n${bracketed('That is only a sample.', means, more)}`;
}

import { basename, dirname } from 'node:path';
import { onOneLine } from '../../files/listing.js';
import type { Source, Survey } from './survey.js';

const MAX_MAP_BYTES = 2400;
const MAX_FOLDERS = 12;
const MAX_SUBFOLDERS = 8;
const MAX_TOP_FILES = 12;
const MAX_SYMBOLS = 5;
const MAX_LINE_LENGTH = 200;

/** The layout, and then as many of the most used files as fit, by folder, each with its definitions. */
export function describeMap({ files, sources, isWhole }: Survey): string {
  if (files.length === 0) return 'There are no files here, apart from any that git ignores.';
  const layout = layoutLines(files).join('\n');
  let room = Math.max(MAX_MAP_BYTES / 2, MAX_MAP_BYTES - Buffer.byteLength(layout));
  const shown = sources.filter((source) => {
    room -= Buffer.byteLength(symbolLine(source.path, source));
    return room >= 0;
  });
  const folders = [...new Set(shown.map(({ path }) => dirname(path)))].sort();
  const outline = folders.flatMap((folder) => [
    `${onOneLine(folder)}/`,
    ...shown.flatMap((source) =>
      dirname(source.path) === folder ? `  ${symbolLine(basename(source.path), source)}` : [],
    ),
  ]);
  const rest = [
    shown.length < sources.length && `These are the ${shown.length} most used of ${sources.length} source files.`,
    !isWhole && 'The folder is large, so only its shallowest part was read.',
  ].filter(Boolean);
  const ending = rest.length > 0 && `${rest.join(' ')} /map FOLDER shows more.`;
  return [layout, outline.join('\n'), ending].filter(Boolean).join('\n\n');
}

/** One line for each of the largest top folders, and one for the files beside them. */
export function layoutLines(files: readonly string[]): string[] {
  const visible = files.filter((path) => !path.startsWith('.'));
  const folders = largestFirst(visible.flatMap((path) => (path.includes('/') ? path.split('/', 1) : [])));
  const lines = folders.slice(0, MAX_FOLDERS).map(([folder, count]) => {
    const inside = visible.filter((path) => path.startsWith(`${folder}/`)).map((path) => path.split('/'));
    const subfolders = largestFirst(inside.flatMap((parts) => (parts.length > 2 ? `${parts[1]}/` : [])));
    const names = some(
      subfolders.map(([name]) => name),
      MAX_SUBFOLDERS,
    );
    return `${onOneLine(folder)}/ (${count} ${count === 1 ? 'file' : 'files'})${names && `: ${names}`}`;
  });
  const more = folders.length > MAX_FOLDERS ? `and ${folders.length - MAX_FOLDERS} smaller folders` : '';
  const top = visible.filter((path) => !path.includes('/'));
  return [...lines.sort(), more, some(top, MAX_TOP_FILES)].filter(Boolean);
}

export function symbolLine(name: string, { symbols }: Source): string {
  return `${onOneLine(name)}: ${some(symbols, MAX_SYMBOLS)}`;
}

/** Each distinct value with its count. */
export function largestFirst(values: readonly string[]): [value: string, count: number][] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}

/** The first names, on one short line. */
export function some(names: readonly string[], count: number): string {
  const shown = names.slice(0, count).map(onOneLine);
  while (shown.join(', ').length > MAX_LINE_LENGTH) shown.pop();
  return [...shown, ...(names.length > shown.length ? ['…'] : [])].join(', ');
}

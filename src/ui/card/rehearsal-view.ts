import { grouped } from '../../core/quantities.js';
import type { CardRehearsal, Excerpt, ListedChange, ShownRehearsal } from '../../core/rehearsal.js';
import { clip, oneLine, paragraph, phrases, type Style, widthOf } from '../../text/columns.js';
import { exactRows } from '../text/exact-rows.js';
import type { Theme } from '../text/theme.js';

export interface RehearsalLook {
  width: number;
  theme: Theme;
  /** A path as the user would write it. */
  name(path: string): string;
}

/** A part of the facts, which can be told in fewer rows than it would like. */
interface Section {
  wanted: number;
  /** With less room it is left out. */
  least: number;
  rows(room: number): string[];
}

/** Unlike that of a command's next line, so that no output can pass for a part of the command. */
const GUTTER = ' ┆ ';
const LABEL_WIDTH = 8;
const KINDS = ['deleted', 'changed', 'created'] as const;
/** Two long lines are shown from this far before the place where they part. */
const LEAD = 12;

/** The row that marks what follows as a rehearsal's, and sums it up. */
export function headlineRows(rehearsal: CardRehearsal, { width, theme }: RehearsalLook): string[] {
  const mark = theme.dim(GUTTER);
  if (rehearsal.status === 'running') return paragraph('rehearsing in a sandbox…', width, mark, theme.dim);
  if (rehearsal.status === 'skipped') {
    return paragraph(oneLine(`not rehearsed: ${rehearsal.reason}`), width, mark, theme.dim);
  }
  const { status, reason, exitCode, counts, output } = rehearsal;
  const files = KINDS.flatMap((kind) => (counts[kind] > 0 ? `${grouped(counts[kind])} ${kind}` : [])).join(', ');
  const parts = [
    status === 'cut' ? `rehearsal cut short: ${reason}` : 'rehearsed in a sandbox',
    exitCode === undefined ? [] : `exit ${exitCode}`,
    `${files || 'no file changed'}${status === 'cut' ? ' so far' : ''}`,
    status === 'ran' ? (reason ?? (files || output.total > 0 ? [] : 'no output')) : [],
  ].flat();
  const style = exitCode || status === 'cut' ? theme.yellow : theme.cyan;
  return phrases(parts, width, GUTTER).map((row) => mark + style(row.slice(GUTTER.length)));
}

/** The files, the diff and the output, in at most `room` rows. Each gets its first rows before any gets more. */
export function factRows(
  rehearsal: ShownRehearsal,
  room: number,
  look: RehearsalLook,
): { rows: string[]; isWhole: boolean } {
  const files = fileSections(rehearsal, look);
  const diffs = rehearsal.diffs.map((diff) => diffSection(diff, filesIn(rehearsal.changes) === 1, look));
  const output = outputSection(rehearsal.output, look);
  const shares = new Map<Section, number>();
  let left = room;
  const give = (section: Section | undefined, most: number): void => {
    const has = (section && shares.get(section)) ?? 0;
    const share = Math.min(most, section?.wanted ?? 0, has + left);
    if (!section || share <= has || share < section.least) return;
    shares.set(section, share);
    left -= share - has;
  };
  for (const section of [...files, output]) give(section, 1);
  give(diffs[0], 3);
  for (let most = 2; most <= room; most++) for (const section of [...files, output, ...diffs]) give(section, most);
  const sections = [...files, ...diffs, output];
  return {
    rows: sections.flatMap((section) => (shares.has(section) ? section.rows(shares.get(section) ?? 0) : [])),
    isWhole: sections.every((section) => (shares.get(section) ?? 0) >= section.wanted),
  };
}

/** All that the card holds, with no line clipped. */
export function everyFactRow(rehearsal: ShownRehearsal, look: RehearsalLook): string[] {
  const { width, theme, name } = look;
  const gutter = theme.dim(GUTTER);
  const exact = (text: string, style?: Style): string[] =>
    exactRows(text.replaceAll('\n', '^J'), { width, theme, gutters: [gutter, gutter], style });
  const excerpt = (title: string, { lines, total }: Excerpt, styled: (line: string) => Style | undefined): string[] => [
    ...exact(title, theme.dim),
    ...lines.flatMap((line) => exact(line, styled(line))),
    ...(total > lines.length ? exact(`… ${grouped(total - lines.length)} more lines`, theme.dim) : []),
  ];
  const { counts, changes, diffs, output } = rehearsal;
  const unlisted = KINDS.reduce((sum, kind) => sum + counts[kind], 0) - filesIn(changes);
  return [
    ...changes.flatMap((change) => exact(`${change.kind} ${nameOf(change, look)}`)),
    ...(unlisted > 0 ? exact(`… ${grouped(unlisted)} more`, theme.dim) : []),
    ...diffs.flatMap((diff) => excerpt(`${name(diff.path)}:`, diff, (line) => styleOf(line, theme))),
    ...(output.total > 0 ? excerpt('printed:', output, () => undefined) : []),
  ];
}

function fileSections({ changes, counts }: ShownRehearsal, look: RehearsalLook): Section[] {
  const { theme } = look;
  const width = textWidth(look);
  const textOf = (row: ListedChange[], most = width): string =>
    row.map((change) => clipStart(oneLine(nameOf(change, look)), most)).join(', ');
  return KINDS.filter((kind) => counts[kind] > 0).map((kind) => {
    const rows: ListedChange[][] = [];
    for (const change of changes.filter((one) => one.kind === kind)) {
      const last = rows.at(-1);
      if (last && widthOf(textOf([...last, change])) <= width) last.push(change);
      else rows.push([change]);
    }
    const lastText = (before: number, row: ListedChange[]): string => {
      const tail = moreOf(counts[kind] - before - filesIn(row));
      const text = textOf(row, width - tail.length) + tail;
      return widthOf(text) > width && row.length > 1 ? lastText(before, row.slice(0, -1)) : text;
    };
    const style = { deleted: theme.red, changed: theme.yellow, created: theme.green }[kind];
    const rowsIn = (room: number): string[] => {
      const full = rows.slice(0, room - 1);
      const texts = [...full.map((row) => textOf(row)), lastText(filesIn(full.flat()), rows[room - 1] ?? [])];
      return labelled(
        kind,
        texts.map((text) => clip(text, width)),
        look,
        style,
      );
    };
    return { wanted: rows.length, least: 1, rows: rowsIn };
  });
}

/** `isAlone` when no other file could be meant. */
function diffSection(diff: ShownRehearsal['diffs'][number], isAlone: boolean, look: RehearsalLook): Section {
  const { theme, name } = look;
  const width = textWidth(look);
  const title = isAlone ? [] : [theme.dim(clipStart(oneLine(name(diff.path)), width))];
  const lines = diff.lines.map((line, index) =>
    fromDifference(line, diff.lines[line.startsWith('-') ? index + 1 : index - 1], Math.floor(width / 2)),
  );
  const rows = (room: number): string[] => {
    const texts = firstRows({ lines, total: diff.total }, room - title.length, look, (line) => styleOf(line, theme));
    return labelled('diff', [...title, ...texts], look);
  };
  return { wanted: title.length + lines.length, least: title.length + Math.min(2, lines.length), rows };
}

function outputSection({ lines, total }: Excerpt, look: RehearsalLook): Section {
  const rows = (room: number): string[] =>
    labelled('printed', firstRows({ lines: lines.map(oneLine), total }, room, look), look);
  return { wanted: lines.length, least: 1, rows };
}

/** Of lines that are safe already. The last tells how many are left out. */
function firstRows(
  { lines, total }: Excerpt,
  room: number,
  look: RehearsalLook,
  styled?: (line: string) => Style,
): string[] {
  const width = textWidth(look);
  return lines.slice(0, room).map((line, index) => {
    const tail = index === room - 1 ? clip(moreOf(total - room), width - 2) : '';
    return (styled?.(line) ?? String)(clip(line, width - widthOf(tail))) + look.theme.dim(tail);
  });
}

/** Where a pair of lines agrees for longer than can be shown, the start is left out. */
function fromDifference(line: string, other: string | undefined, room: number): string {
  const [mark = '', text] = [line[0], line.slice(1)];
  let same = 0;
  while (other && other[0] !== mark && same < text.length && text[same] === other[same + 1]) same++;
  return mark + oneLine((same > room ? `…${text.slice(same - Math.min(LEAD, room))}` : text).replaceAll('\r', '^M'));
}

function labelled(label: string, texts: string[], { theme }: RehearsalLook, style: Style = theme.dim): string[] {
  return texts.map((text, index) => theme.dim(GUTTER) + style((index ? '' : label).padEnd(LABEL_WIDTH)) + text);
}

/** The end of a path tells more than its start. */
function clipStart(text: string, width: number): string {
  const reversed = (some: string): string => [...some].reverse().join('');
  return widthOf(text) <= width ? text : reversed(clip(reversed(text), Math.max(2, width)));
}

function nameOf({ path, files }: ListedChange, { name }: RehearsalLook): string {
  return files ? `${name(path)}/ (${grouped(files)} files)` : name(path);
}

const filesIn = (changes: ListedChange[]): number => changes.reduce((sum, { files = 1 }) => sum + files, 0);
const moreOf = (count: number): string => (count > 0 ? ` (+${grouped(count)} more)` : '');
const styleOf = (line: string, theme: Theme): Style => (line.startsWith('+') ? theme.green : theme.red);
const textWidth = ({ width }: RehearsalLook): number => width - GUTTER.length - LABEL_WIDTH;

import { structuredPatch } from 'diff';
import type { Card, FileEdit } from '../../core/approval.js';
import { counted, sizeInWords } from '../../core/quantities.js';
import type { ShownRehearsal } from '../../core/rehearsal.js';
import type { Place } from '../../core/shell.js';
import { briefPath } from '../../system/paths.js';
import { oneLine, paragraph, phrases } from '../../text/columns.js';
import { diffRows } from '../text/diff-rows.js';
import { exactRows } from '../text/exact-rows.js';
import type { Theme } from '../text/theme.js';
import { itemRows } from './item-list.js';
import { everyFactRow, factRows, headlineRows, type RehearsalLook } from './rehearsal-view.js';
import type { TextField } from './text-field.js';

export interface CardLook {
  theme: Theme;
  /** The user's home folder, which is shown as `~`. */
  home: string | undefined;
  /** When false, a letter answers only with Enter. */
  bareLetters?: boolean;
  /** Nothing may be drawn again, so a card is printed once and answered by a line. */
  isPlain?: boolean;
}

const INDENT = '   ';
const SEND_PREVIEW_ROWS = 3;
const SETTLED_ITEMS = 8;
const MAX_FACT_ROWS = 10;
/** Past this many changed lines a minimal diff takes too long, and the whole file is shown as replaced. */
const MAX_DIFF_EDITS = 2000;

/** A card with no key line: one that is only shown, or has been answered. */
export function cardRows(given: Card, width: number, look: CardLook, leftOut: number[] = []): string[] {
  const { theme } = look;
  const card = given.rehearsal?.status === 'running' ? { ...given, rehearsal: undefined } : given;
  const left = new Set(leftOut);
  const items = itemsOf(card).filter((_, index) => !left.has(index));
  const rest = [
    ...(items.length > SETTLED_ITEMS ? [`… ${items.length - SETTLED_ITEMS} more`] : []),
    ...(left.size > 0 ? [`${left.size} left out`] : []),
  ];
  return [
    ...headerRows(card, width, look),
    ...bodyRows(card, width, look, false),
    ...items.slice(0, SETTLED_ITEMS).flatMap((item) => itemRows(item, `${INDENT}- `, width, theme)),
    ...phrases(rest, width, INDENT).map((row) => theme.dim(row)),
  ];
}

/** What the card's rehearsal did, in at most `room` rows. */
export function rehearsalRows(
  card: Card,
  width: number,
  look: CardLook,
  room = MAX_FACT_ROWS,
): ReturnType<typeof factRows> {
  const facts = factsOf(card);
  return facts
    ? factRows(facts, Math.min(room, MAX_FACT_ROWS), rehearsalLook(card, width, look))
    : { rows: [], isWhole: true };
}

export function factsOf({ rehearsal }: Card): ShownRehearsal | undefined {
  return rehearsal && 'counts' in rehearsal ? rehearsal : undefined;
}

function rehearsalLook({ place }: Card, width: number, { theme, home = '/' }: CardLook): RehearsalLook {
  return { width, theme, name: (path) => briefPath(path, place?.cwd ?? '/', home) };
}

export function itemsOf({ proposal }: Card): string[] {
  return (proposal.kind === 'other' && proposal.items) || [];
}

export function headerRows(card: Card, width: number, { theme, home }: CardLook): string[] {
  const label = card.proposal.kind === 'send' && card.risk !== 'danger' ? 'send' : card.risk;
  const colour = { read: theme.green, change: theme.yellow, danger: theme.red, send: theme.magenta }[label];
  const parts = [label, card.task ? `task ${card.task}` : undefined, ...whereabouts(card, home)].filter(
    (part) => part !== undefined,
  );
  return phrases(parts, width).map((row, index) =>
    index === 0 ? colour.bold(row.slice(0, label.length + 1)) + theme.dim(row.slice(label.length + 1)) : theme.dim(row),
  );
}

/** `whole` shows all of a text to be sent, in place of its first rows, and all of a rehearsal. */
export function bodyRows(card: Card, width: number, look: CardLook, whole: boolean): string[] {
  const { proposal, rehearsal } = card;
  const { theme } = look;
  const facts = whole && factsOf(card);
  // A small model may give the command as its own reason.
  const reason = proposal.kind === 'command' && proposal.reason !== proposal.command && proposal.reason?.trim();
  return [
    ...subjectRows(card, width, look, whole),
    ...(reason ? paragraph(oneLine(reason), width, INDENT, theme.dim.italic) : []),
    ...(card.targets ?? []).flatMap(({ label, production }) =>
      paragraph(production ? `PRODUCTION: ${label}` : label, width, ' → ', production ? theme.red.bold : theme.bold),
    ),
    ...phrases(card.notes, width, INDENT),
    ...card.warnings.flatMap((warning) => paragraph(warning, width, theme.yellow.bold(' ! '), theme.yellow)),
    ...(rehearsal ? headlineRows(rehearsal, rehearsalLook(card, width, look)) : []),
    ...(facts ? everyFactRow(facts, rehearsalLook(card, width, look)) : []),
  ];
}

export function fieldRows(card: Card, { text, cursor }: TextField, width: number, theme: Theme): string[] {
  return exactRows(text, { width, theme, gutters: guttersOf(card, theme), cursor });
}

function whereabouts({ proposal, place }: Card, home: string | undefined): (string | undefined)[] {
  if (proposal.kind === 'send')
    return [`to ${proposal.destination}`, sizeInWords(proposal.pictureBytes ?? Buffer.byteLength(proposal.text))];
  const far = place?.remote ? placeParts({ ...place, cwd: undefined }) : [];
  if (proposal.kind === 'edit') return [titleOf(proposal, home), ...far];
  if (proposal.kind === 'edits') return [`edit ${counted(proposal.files.length, 'file')}`, ...far];
  return place ? placeParts(place, home) : [];
}

function titleOf({ path, before, at }: FileEdit, home: string | undefined): string {
  return `${before === undefined ? 'create' : 'edit'} ${at ? path : abbreviate(path, home)}`;
}

function placeParts({ kind, program, user, host, via, cwd, remote }: Place, home?: string): (string | undefined)[] {
  return [
    kind === 'repl' ? `input to ${program}` : undefined,
    user && host ? `${user}@${host}` : (host ?? user),
    cwd && abbreviate(cwd, remote ? undefined : home),
    via && `via ${via}`,
  ];
}

function abbreviate(path: string, home: string | undefined): string {
  return home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

function subjectRows(card: Card, width: number, { theme, home }: CardLook, whole: boolean): string[] {
  const { proposal } = card;
  const layout = { width, theme, gutters: guttersOf(card, theme) };
  switch (proposal.kind) {
    case 'command':
      return exactRows(proposal.command, { ...layout, style: theme.bold });
    case 'edit':
      return diffRows(changedLines(proposal), width, theme);
    case 'edits':
      return proposal.files.flatMap((file) => [
        ...paragraph(oneLine(titleOf(file, home)), width, ' ', theme.bold),
        ...diffRows(changedLines(file), width, theme),
      ]);
    case 'other':
      return paragraph(proposal.summary, width, INDENT, theme.bold);
    case 'send': {
      const rows = exactRows(proposal.text, layout);
      if (whole || rows.length <= SEND_PREVIEW_ROWS + 1) return rows;
      const rest = paragraph(`… ${rows.length - SEND_PREVIEW_ROWS} more lines`, width, INDENT, theme.dim);
      return [...rows.slice(0, SEND_PREVIEW_ROWS), ...rest];
    }
  }
}

function guttersOf({ proposal, place }: Card, theme: Theme): [string, string] {
  const nextLine = theme.dim(' │ ');
  if (proposal.kind !== 'command') return [nextLine, nextLine];
  return [theme.dim(place?.kind === 'repl' ? ' » ' : ' $ '), nextLine];
}

function changedLines({ before = '', after }: FileEdit): string[] {
  // Line ends are shown only where they differ.
  if (![before, after].some((text) => /(?<!\r)\n/.test(text))) {
    [before, after] = [before.replaceAll('\r\n', '\n'), after.replaceAll('\r\n', '\n')];
  }
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: MAX_DIFF_EDITS });
  if (!patch) return [...markLines('-', before), ...markLines('+', after)];
  return patch.hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]);
}

function markLines(mark: string, text: string): string[] {
  return text
    ? text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => mark + line)
    : [];
}

import { diffArrays } from 'diff';

const MAX_DIFF_EDITS = 2000;

export interface Line {
  text: string;
  /** Empty on a last line that has none. */
  end: string;
}

export interface LineChange {
  kind: 'kept' | 'removed' | 'added';
  text: string;
}

/** The line end that most of the text has. */
export function usualLineEnd(text: string): string {
  if (!text.includes('\r')) return '\n';
  if (!text.includes('\n')) return '\r';
  return text.split('\r\n').length > text.split(/(?<!\r)\n/).length ? '\r\n' : '\n';
}

/** A lone CR ends a line only in a file that has no other line ends. Text that ends a line has an empty one last. */
export function linesOf(text: string, usualEnd = '\n'): Line[] {
  const pieces = text.split(usualEnd === '\r' ? /(\r\n?|\n)/ : /(\r?\n)/);
  return Array.from({ length: (pieces.length + 1) / 2 }, (_, index) => ({
    text: pieces[2 * index] ?? '',
    end: pieces[2 * index + 1] ?? '',
  }));
}

export function textOf(lines: readonly Line[]): string {
  return lines.map(({ text, end }) => text + end).join('');
}

export function changesBetween(before: string[], after: string[]): LineChange[] {
  const as = (kind: LineChange['kind'], texts: string[]): LineChange[] => texts.map((text) => ({ kind, text }));
  const parts = diffArrays(before, after, { maxEditLength: MAX_DIFF_EDITS });
  if (!parts) return [...as('removed', before), ...as('added', after)];
  return parts.flatMap(({ added, removed, value }) => as(added ? 'added' : removed ? 'removed' : 'kept', value));
}

/** `text`, in which each line that `original` has too keeps its end, and the others get the usual one. */
export function withLineEndsOf(original: string, text: string, usualEnd: string): string {
  const [old, fresh] = [linesOf(original, usualEnd), linesOf(text, usualEnd).map((line) => line.text)];
  if (old.every(({ end }) => end === usualEnd || !end)) return fresh.join(usualEnd);
  const lines: Line[] = [];
  let at = 0;
  for (const { kind, text } of changesBetween(
    old.map((line) => line.text),
    fresh,
  )) {
    if (kind !== 'removed') lines.push({ text, end: (kind === 'kept' && old[at]?.end) || usualEnd });
    if (kind !== 'added') at++;
  }
  return textOf(lines).slice(0, -(lines.at(-1)?.end.length ?? 0));
}

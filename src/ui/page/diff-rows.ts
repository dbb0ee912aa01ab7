import { diffWordsWithSpace, structuredPatch } from 'diff';
import { shortenLongLines } from '../text/long-lines.js';

export interface Hunk {
  /** Absent where the lines' numbers are not known. */
  oldStart?: number;
  newStart?: number;
  /** Each starts with its mark, as in a unified diff. */
  lines: string[];
}

export interface Side {
  number?: number;
  /** Those at odd places are what differs from the other side. */
  parts: string[];
}

export interface Row {
  kind: 'same' | 'changed' | 'gap';
  old?: Side;
  new?: Side;
}

/** Past these a minimal diff takes too long, and all is shown as replaced. */
const MAX_EDITS = 2000;
const MAX_WORD_EDITS = 30;
const MAX_ALIGNED = 200;
const LOOK_AHEAD = 4;

export function hunksOf(before: string, after: string): Hunk[] {
  // Line ends are shown only where they differ.
  const isCrlf = ![before, after].some((text) => /(?<!\r)\n/.test(text));
  const [was = '', is = ''] = [before, after].map((text) => (isCrlf ? text.replaceAll('\r\n', '\n') : text));
  const marked = (mark: string, text: string): string[] =>
    text.match(/[^\n]*\n|[^\n]+/g)?.map((line) => mark + line.replace(/\n$/, '')) ?? [];
  const patch = structuredPatch('', '', was, is, '', '', { context: 3, maxEditLength: MAX_EDITS });
  return patch?.hunks ?? [{ oldStart: 1, newStart: 1, lines: [...marked('-', was), ...marked('+', is)] }];
}

/** The files of a unified diff. A line that belongs to no hunk is a remark. */
export function readUnified(text: string): { path?: string; remark?: string; hunks: Hunk[] }[] {
  const files: ReturnType<typeof readUnified> = [];
  let [oldLeft, newLeft, oldPath] = [0, 0, ''];
  for (const line of text.split('\n')) {
    const [, oldStart, oldCount = 1, newStart, newCount = 1] =
      /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(line) ?? [];
    if (oldLeft > 0 || newLeft > 0 || line.startsWith('\\ ')) {
      files.at(-1)?.hunks.at(-1)?.lines.push(line);
      if (/^[- ]/.test(line)) oldLeft--;
      if (/^[+ ]/.test(line)) newLeft--;
    } else if (oldStart) {
      files.at(-1)?.hunks.push({ oldStart: Number(oldStart), newStart: Number(newStart), lines: [] });
      [oldLeft, newLeft] = [Number(oldCount), Number(newCount)];
    } else if (line.startsWith('--- ')) oldPath = line.slice(4);
    else if (line.startsWith('+++ '))
      files.push({ path: (line === '+++ /dev/null' ? oldPath : line.slice(4)).replace(/^[ab]\//, ''), hunks: [] });
    else if (line) files.push({ remark: line, hunks: [] });
  }
  return files;
}

export function rowsOf(hunks: readonly Hunk[]): Row[] {
  const rows: Row[] = [];
  for (const { oldStart, newStart, lines } of hunks) {
    if (rows.length > 0) rows.push({ kind: 'gap' });
    let [oldNumber, newNumber] = [oldStart, newStart];
    const [removed, added]: [Side[], Side[]] = [[], []];
    const endRun = (): void => {
      for (const row of aligned(removed.splice(0), added.splice(0))) rows.push(row);
    };
    for (const [index, line] of lines.entries()) {
      const mark = line[0];
      if (mark === '\\') continue;
      const lacksEnd = mark !== ' ' && lines[index + 1]?.startsWith('\\');
      const parts = lacksEnd ? [line.slice(1), ' ⊘ no line end'] : [line.slice(1)];
      if (mark === ' ' || (mark === '-' && added.length > 0)) endRun();
      const old = mark === '+' ? undefined : { number: oldNumber && oldNumber++, parts };
      const next = mark === '-' ? undefined : { number: newNumber && newNumber++, parts };
      if (old && next) rows.push({ kind: 'same', old, new: next });
      else if (old) removed.push(old);
      else if (next) added.push(next);
    }
    endRun();
  }
  return rows.map(shortened);
}

/** Leaves out the unchanged stretches of a very long line, as the pane's card does. */
function shortened(row: Row): Row {
  if (!row.old || !row.new) return row;
  const [was, is] = [row.old.parts.join(''), row.new.parts.join('')];
  const lines = row.kind === 'same' ? [` ${was}`] : [`-${was}`, `+${is}`];
  const shown = shortenLongLines(lines);
  if (shown[0] === lines[0]) return row;
  const cut = (side: Side, mark: string): Side => {
    const excerpts = shown.filter((line) => line.startsWith(row.kind === 'same' ? ' ' : mark));
    return { ...side, parts: [excerpts.map((line) => line.slice(1)).join(' ')] };
  };
  const [old, next] = [cut(row.old, '-'), cut(row.new, '+')];
  return (row.kind === 'changed' && withWords(old, next)) || { kind: row.kind, old, new: next };
}

/** Sets each removed line beside the one that took its place, which a few new lines may have pushed down. */
function aligned(removed: Side[], added: Side[]): Row[] {
  const rows: Row[] = [];
  const reach = removed.length > MAX_ALIGNED ? 0 : LOOK_AHEAD;
  let at = 0;
  for (const [index, old] of removed.entries()) {
    const spare = Math.max(0, added.length - at - (removed.length - index));
    const pairs = added.slice(at, at + Math.min(reach, spare + 1)).map((next) => withWords(old, next));
    for (let skip = pairs.findIndex(Boolean); skip > 0; skip--) rows.push({ kind: 'changed', new: added[at++] });
    rows.push(pairs.find(Boolean) ?? { kind: 'changed', old, new: added[at] });
    at++;
  }
  return rows.concat(added.slice(at).map((next) => ({ kind: 'changed', new: next })));
}

/** The two lines with the words that differ marked. Undefined when they have little in common. */
function withWords(old: Side, next: Side): Row | undefined {
  const [was, is] = [old.parts.join(''), next.parts.join('')];
  const words = diffWordsWithSpace(was, is, { maxEditLength: MAX_WORD_EDITS }) ?? [];
  const shared = words.reduce(
    (sum, { added, removed, value }) => sum + (added || removed ? 0 : value.trim().length),
    0,
  );
  if (shared * 3 <= Math.min(was.trim().length, is.trim().length)) return undefined;
  const partsOf = (own: 'added' | 'removed'): string[] =>
    words.flatMap((word) => (word[own] ? ['', word.value] : word.added || word.removed ? [] : [word.value, '']));
  return { kind: 'changed', old: { ...old, parts: partsOf('removed') }, new: { ...next, parts: partsOf('added') } };
}

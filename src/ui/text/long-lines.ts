import { diffWordsWithSpace } from 'diff';

const LONG_LINE = 1000;
const AROUND = 30;
const MAX_WORD_EDITS = 200;

/** A stretch that differs: where it starts and ends in the old text and in the new. */
interface Change {
  old: [number, number];
  now: [number, number];
}

/** The lines of a unified diff, with each very long one cut down to what changes in it. Only unchanged text is left out. */
export function shortenLongLines(lines: readonly string[]): string[] {
  const shown: string[][] = [];
  for (let at = 0; at < lines.length; ) {
    const start = at;
    while (/^[-+\\]/.test(lines[at] ?? '')) at++;
    if (at > start) shown.push(shortenBlock(lines.slice(start, at)));
    else {
      const line = lines[at++] ?? '';
      shown.push([line.length > LONG_LINE && line.startsWith(' ') ? excerpt(line, [0, AROUND]) : line]);
    }
  }
  return shown.flat();
}

function shortenBlock(block: string[]): string[] {
  if (block.every((line) => line.length <= LONG_LINE)) return block;
  const side = (mark: string): string[] => block.filter((line) => line.startsWith(mark)).map((line) => line.slice(1));
  const [old, now] = [side('-').join('\n'), side('+').join('\n')];
  const changes = old && now ? changesBetween(old, now) : [];
  if (changes.length === 0) return block;
  const marked = (mark: string, text: string): string[] => text.split('\n').map((line) => mark + line);
  const rows = changes.flatMap((change) => [
    `@@ character ${(change.now[0] + 1).toLocaleString('en-US')} of ${now.length.toLocaleString('en-US')}`,
    ...marked('-', excerpt(old, change.old)),
    ...marked('+', excerpt(now, change.now)),
  ]);
  // A note that the last line has no end stands on both sides, unless that is part of the change.
  const notes = block.filter((line) => line.startsWith('\\'));
  if (notes.length !== 1) return rows;
  return [...rows, `${notes[0]} (${block.at(-1) === notes[0] ? 'after' : 'before'} the change)`];
}

function changesBetween(old: string, now: string): Change[] {
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (tail < most - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const [oldEnd, nowEnd] = [old.length - tail, now.length - tail];
  const parts = diffWordsWithSpace(old.slice(head, oldEnd), now.slice(head, nowEnd), { maxEditLength: MAX_WORD_EDITS });
  if (!parts) return [{ old: [head, oldEnd], now: [head, nowEnd] }];

  const changes: Change[] = [];
  let [inOld, inNow] = [head, head];
  for (const { value, added, removed } of parts) {
    const [fromOld, fromNow] = [inOld, inNow];
    if (!added) inOld += value.length;
    if (!removed) inNow += value.length;
    if (!added && !removed) continue;
    const last = changes.at(-1);
    if (last && fromOld - last.old[1] <= 2 * AROUND) [last.old[1], last.now[1]] = [inOld, inNow];
    else changes.push({ old: [fromOld, inOld], now: [fromNow, inNow] });
  }
  return changes;
}

function excerpt(text: string, [start, end]: [number, number]): string {
  const [from, to] = [Math.max(0, start - AROUND), end + AROUND];
  // A cut may have halved a character.
  const part = text.slice(from, to).replace(/^\p{Cs}|\p{Cs}$/gu, '');
  return `${from > 0 ? '…' : ''}${part}${to < text.length ? '…' : ''}`;
}

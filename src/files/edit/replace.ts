import { indentOf, isBlank, Reindenter } from './indentation.js';
import { changesBetween, type Line, linesOf, textOf, usualLineEnd, withLineEndsOf } from './lines.js';

const MAX_PLACES = 6;
const MAX_PART = 500;
/** So many lines on each side of an edit show how the file is indented. */
const NEARBY_LINES = 1000;
const WORD = String.raw`[\p{L}\p{N}_]`;

export type Replacement =
  | { text: string }
  /** The first few lines, from 1, where the old text starts. There are none, or more than one. */
  | { places: number[] };

/** Replaces the one place that holds `oldText`: exactly, or else but for whitespace, or else but for indentation. */
export function replaceOnce(text: string, oldText: string, newText: string): Replacement {
  const usualEnd = usualLineEnd(text);
  const split = (given: string): string[] => linesOf(given, usualEnd).map((line) => line.text);
  const [old, fresh] = [split(oldText), split(newText)];
  return (
    replaceExactly(text, old.join('\n'), newText, usualEnd) ??
    replaceLoosely(linesOf(text, usualEnd), old, fresh, usualEnd)
  );
}

/** Replaces every exact match. With none, the looser readings of `replaceOnce` apply. */
export function replaceEvery(text: string, oldText: string, newText: string): Replacement {
  const usualEnd = usualLineEnd(text);
  const escaped = oldText.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\r\n?|\n/g, '(?:\\r\\n?|\\n)');
  const result = text.replace(new RegExp(escaped, 'g'), (found) => withLineEndsOf(found, newText, usualEnd));
  return result === text ? replaceOnce(text, oldText, newText) : { text: result };
}

/** A model cannot see line ends, so they never count. */
function replaceExactly(text: string, old: string, newText: string, usualEnd: string): Replacement | undefined {
  const plain = text.replace(usualEnd === '\r' ? /\r\n?/g : /\r\n/g, '\n');
  const starts: number[] = [];
  for (let at = plain.indexOf(old); at >= 0 && starts.length < MAX_PLACES; at = plain.indexOf(old, at + 1)) {
    starts.push(at);
  }
  const [start] = starts;
  if (start === undefined) return undefined;
  if (starts.length > 1) return { places: starts.map((at) => lineAt(plain, at)) };

  const [from, to] = [offsetWithCrlf(text, start), offsetWithCrlf(text, start + old.length)];
  return { text: text.slice(0, from) + withLineEndsOf(text.slice(from, to), newText, usualEnd) + text.slice(to) };
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** Where an offset that counts each CRLF as one character lies in the text. */
function offsetWithCrlf(text: string, plainOffset: number): number {
  let offset = plainOffset;
  for (let at = text.indexOf('\r\n'); at >= 0 && at < offset; at = text.indexOf('\r\n', at + 2)) offset++;
  return offset;
}

/** Compares whole lines, and passes over blank ones. */
function replaceLoosely(lines: Line[], old: string[], fresh: string[], usualEnd: string): Replacement {
  const wanted = old.filter((line) => !isBlank(line));
  if (wanted.length === 0) return { places: [] };
  const texts = lines.map(({ text }) => text);
  const filled = [...texts.keys()].filter((index) => !isBlank(texts[index] ?? ''));
  const keys: string[] = new Array(filled.length);
  const sought = wanted.map((line) => ({ key: squeeze(line), mayBeIn: hasWordsOf(line) }));
  const isAt = (start: number): boolean =>
    sought.every(({ key, mayBeIn }, offset) => {
      const text = texts[filled[start + offset] ?? -1];
      if (text === undefined || !mayBeIn(text)) return false;
      keys[start + offset] ??= squeeze(text);
      return keys[start + offset] === key;
    });
  const starts = [...filled.keys()].filter(isAt);
  if (starts.length === 0) return replaceInLine(lines, wanted, fresh);
  const isIndentedAlike = (start: number): boolean =>
    wanted.every((line, offset) => indentOf(line) === indentOf(texts[filled[start + offset] ?? 0] ?? ''));
  const alike = starts.filter(isIndentedAlike);
  const found = alike.length > 0 ? alike : starts;
  const [start] = found;
  if (start === undefined || found.length > 1) {
    return { places: found.slice(0, MAX_PLACES).map((at) => (filled[at] ?? 0) + 1) };
  }

  const matched = filled.slice(start, start + wanted.length);
  const pairs = wanted.map((line, offset): [string, string] => [line, texts[matched[offset] ?? 0] ?? '']);
  const [first = 0] = matched;
  const nearby = texts.slice(Math.max(0, first - NEARBY_LINES), first + wanted.length + NEARBY_LINES);
  const reindenter = alike.length > 0 ? undefined : new Reindenter(pairs, [...old, ...fresh], nearby);
  return { text: rewrite(lines, matched, withoutMargins(old, fresh), usualEnd, reindenter) };
}

/** Part of one line, spaced otherwise. It must start and end with whole words. */
function replaceInLine(lines: Line[], [old = '', ...others]: string[], fresh: string[]): Replacement {
  const [part = '', ...more] = fresh.filter((line) => !isBlank(line));
  if (others.length + more.length > 0 || old.length > MAX_PART) return { places: [] };
  const tokens = old.match(new RegExp(`${WORD}+|\\S`, 'gu')) ?? [];
  const sourceOf = (token: string): string =>
    new RegExp(WORD, 'u').test(token)
      ? `(?<!${WORD})${token}(?!${WORD})`
      : `\\u{${token.codePointAt(0)?.toString(16)}}`;
  const pattern = new RegExp(tokens.map(sourceOf).join('\\s*'), 'gu');
  const mayBeIn = hasWordsOf(old);
  const places = lines.flatMap(({ text }, index) => (mayBeIn(text) && text.match(pattern)?.map(() => index + 1)) || []);
  const [place] = places;
  if (place === undefined || places.length > 1) return { places: places.slice(0, MAX_PLACES) };
  const { text, end } = lines[place - 1] as Line;
  return { text: textOf(lines.with(place - 1, { text: text.replace(pattern, () => part.trim()), end })) };
}

/** A quick test that rules out most lines, since the real comparison of each would take seconds in a large file. */
function hasWordsOf(old: string): (line: string) => boolean {
  const words = [...new Set(old.match(new RegExp(`${WORD}+`, 'gu')))].sort((a, b) => b.length - a.length);
  const telling = words.slice(0, 8);
  return (line) => telling.every((word) => line.includes(word));
}

/** Keeps only the spaces that part two words. */
function squeeze(line: string): string {
  return line
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/ (?![\p{L}\p{N}_])|(?<![\p{L}\p{N}_]) /gu, '');
}

/** The blank lines around the old text were not matched, so as many around the new text are not written. */
function withoutMargins(old: string[], fresh: string[]): [old: string[], fresh: string[]] {
  const isFilled = (line: string): boolean => !isBlank(line);
  const [first, last] = [old.findIndex(isFilled), old.findLastIndex(isFilled)];
  if (!fresh.some(isFilled)) return [old.slice(first, last + 1), []];
  const from = Math.min(first, fresh.findIndex(isFilled));
  const to = Math.max(fresh.length - (old.length - 1 - last), fresh.findLastIndex(isFilled) + 1);
  return [old.slice(first, last + 1), fresh.slice(from, to)];
}

/** A line that the model only repeated stays as the file has it. `matched` are the lines that the old text names. */
function rewrite(
  lines: Line[],
  matched: number[],
  [old, fresh]: [string[], string[]],
  usualEnd: string,
  reindenter: Reindenter | undefined,
): string {
  let [at = 0] = matched;
  let count = 0;
  let wasRemoved = false;
  const result = lines.slice(0, at);
  for (const { kind, text } of changesBetween(old, fresh)) {
    if (kind === 'added') {
      result.push({ text: reindenter?.apply(text) ?? text, end: usualEnd });
      continue;
    }
    const next = matched[count] ?? at;
    const target = isBlank(text) ? at : next;
    if (isBlank(text) && at === next) continue;
    // Blank lines that the model left out stay, unless they are inside what goes.
    for (; at < target; at++) if (kind === 'kept' || !wasRemoved) result.push(lines[at] as Line);
    const line = lines[at++] as Line;
    if (kind === 'kept') result.push({ text: line.text, end: line.end || usualEnd });
    wasRemoved = kind === 'removed';
    if (isBlank(text)) continue;
    count++;
    reindenter?.note(text, line.text);
  }
  const last = result.pop();
  const end = lines[at - 1]?.end ?? '';
  // The block ends as it did, which at the end of a file may be with no line end.
  if (last) result.push(fresh.length > 0 || !end ? { text: last.text, end } : last);
  return textOf(result) + textOf(lines.slice(at));
}

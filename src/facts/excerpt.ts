import { basename, extname } from 'node:path';
import { indentOf, isBlank } from '../files/edit/indentation.js';
import { onOneLine } from '../files/listing.js';
import { definerFor } from '../files/outline.js';
import { keptPart } from '../privacy/secrets/cutting.js';

/** Some lines of a file. `from` is an index, and `to` is one past the last. */
export interface Excerpt {
  path: string;
  /** All of the file's. */
  lines: readonly string[];
  from: number;
  to: number;
}

/** Of a script this small, any line may matter. */
const SMALL_FILE_BYTES = 400;
const MAX_BLOCK_LINES = 30;
const LINES_AROUND = 5;
const CLOSES = /^\s*(?:[)\]}]|(?:end|fi|done|esac)\b)/;
/** The lines that can show a piece of an excerpt to be part of a secret. */
const SECRET_REACH = 60;

const LABELS: Record<string, string> = {
  py: 'python',
  mjs: 'js',
  cjs: 'js',
  rb: 'ruby',
  rs: 'rust',
  yml: 'yaml',
  h: 'c',
};

export const sizeOf = ({ lines, from, to }: Excerpt): number => Buffer.byteLength(lines.slice(from, to).join('\n'));

/** One past the last line of what starts at that line: all that is indented below it, and what closes that. */
export function blockEnd(lines: readonly string[], start: number): number {
  const depth = indentOf(lines[start] ?? '').length;
  let end = start + 1;
  for (let index = end; index < lines.length; index++) {
    const line = lines[index] as string;
    if (isBlank(line)) continue;
    const width = indentOf(line).length;
    const isOwn = width === depth && (CLOSES.test(line) || line.trim() === '{');
    if (width <= depth && !isOwn) break;
    end = index + 1;
    if (isOwn && !/[{(:]\s*$/.test(line)) break;
  }
  return end;
}

/** The definition that a line is in, if that is short enough, or else the lines around it. One of a single line needs `isAlone`. */
export function excerptAround(path: string, lines: readonly string[], index: number, isAlone = false): Excerpt {
  const definedOn = definerFor(path);
  for (let from = index; from >= Math.max(0, index - MAX_BLOCK_LINES); from--) {
    const to = definedOn(lines[from] ?? '') ? blockEnd(lines, from) : 0;
    if (to > index && to - from <= MAX_BLOCK_LINES && (to - from > 1 || isAlone)) return { path, lines, from, to };
  }
  const whole = { path, lines, from: 0, to: lines.length };
  if (sizeOf(whole) <= SMALL_FILE_BYTES) return whole;
  return { path, lines, from: Math.max(0, index - LINES_AROUND), to: Math.min(lines.length, index + LINES_AROUND + 1) };
}

/** The first ones that fit. Those that overlap, or nearly touch, become one. */
export function fitting(excerpts: readonly Excerpt[], maxBytes: number): Excerpt[] {
  let kept: Excerpt[] = [];
  for (const next of excerpts) {
    const near = kept.filter(({ path, from, to }) => path === next.path && from <= next.to + 3 && next.from <= to + 3);
    const all = [next, ...near];
    const joined = {
      ...next,
      from: Math.min(...all.map(({ from }) => from)),
      to: Math.max(...all.map(({ to }) => to)),
    };
    const grown = near[0]
      ? kept.flatMap((other) => (other === near[0] ? joined : near.includes(other) ? [] : other))
      : [...kept, next];
    if (grown.reduce((sum, excerpt) => sum + sizeOf(excerpt), 0) <= maxBytes) kept = grown;
  }
  return kept;
}

/** The word after a code fence, for that file. */
export function labelOf(path: string): string {
  if (/^(?:gnu)?makefile$/i.test(basename(path))) return 'makefile';
  const ending = /^\.([a-z\d]+)$/i.exec(extname(path))?.[1]?.toLowerCase() ?? 'text';
  return LABELS[ending] ?? ending;
}

/** In a fence that the text cannot close. */
export function codeBlock(text: string, label = ''): string {
  const marks = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${marks}${label}\n${text}\n${marks}`;
}

export function describeExcerpt({ path, lines, from, to }: Excerpt, name: string): string {
  const part = (start: number, end: number): string => lines.slice(Math.max(0, start), end).join('\n');
  const [before, after] = [part(from - SECRET_REACH, from), part(to, to + SECRET_REACH)];
  const text = keptPart(before && `${before}\n`, part(from, to), after && `\n${after}`);
  const range = to - from === lines.length ? '' : `, from line ${from + 1}`;
  return `${onOneLine(name)}${range}:\n${codeBlock(text, labelOf(path))}`;
}

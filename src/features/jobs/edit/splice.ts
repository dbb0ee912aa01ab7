import { blockEnd, type Excerpt } from '../../../facts/excerpt.js';
import { indentOf, isBlank, Reindenter } from '../../../files/edit/indentation.js';
import { definerFor } from '../../../files/outline.js';
import { parseJson } from '../../../stream/json-value.js';
import { align, type Pair } from './align.js';
import { SETTINGS } from './target.js';

/** What the request is after, which decides what a missing or an unknown line means. */
export interface Aim {
  adds: boolean;
  removes: boolean;
  /** Nothing is to get shorter, so a line that the model leaves out was only passed over. */
  keeps?: boolean;
  request?: string;
}

export interface Spliced {
  /** All of the file's. */
  lines: string[];
  /** How much of the new text was found in the old. 0 when it was only put at the end. */
  fit: number;
}

const ELISION =
  /^\W*(?:\.{3}|…)\W*$|^\s*(?:#|\/\/|\/\*|<!--|--).*(?:\.{3}|…|\b(?:rest of|unchanged|existing code|remains? the same))/i;
const COMMENT = /^\s*(?:#(?!\s*(?:include|define))|\/\/|\/?\*|--|""")/;
const IMPORT = /^(?:import |from \S+ import |#\s*include\b|use \w|(?:const|let|var) .*= require\(|require[ (])/;
const STUB = /^\s*(?:pass|end)\s*$|not ?implemented|todo/i;
const CLOSES = /^\s*(?:[)\]}]|end\b)/;

/**
 * Puts a model's new lines where they belong in the file that `shown` are parts of. It may have written all that it saw,
 * one function or one line. What it left out stays, unless it is inside what it wrote.
 */
export function splice(shown: readonly Excerpt[], written: readonly string[], aim: Aim): Spliced | undefined {
  const { path, lines: old } = shown[0] as Excerpt;
  const isShown = (index: number): boolean => shown.some(({ from, to }) => from <= index && index < to);
  const { imports, rest } = takeImports(written, old, isShown);
  const pairs = align(path, old, isShown, rest, aim.adds);
  if (pairs.length === 0) {
    const added = rest.filter((line) => !ELISION.test(line));
    if (added.some((line) => !isBlank(line)) && (!aim.adds || (shown[0] as Excerpt).to < old.length)) return undefined;
    return { lines: withImports([...old, ...spacedFrom(old, added, path)], imports), fit: 0 };
  }
  const woven = new Weave({ path, old, isShown, fresh: reindented(rest, old, pairs), pairs, aim }).lines();
  const isJson = (rows: readonly string[]): boolean => parseJson(rows.join('\n')) !== undefined;
  const lines = path.endsWith('.json') && !isJson(woven) && isJson(withCommas(woven)) ? withCommas(woven) : woven;
  return { lines: withImports(lines, imports), fit: pairs.reduce((sum, { score }) => sum + score, 0) };
}

interface Strands {
  path: string;
  old: readonly string[];
  isShown(index: number): boolean;
  fresh: readonly string[];
  pairs: readonly Pair[];
  aim: Aim;
}

/** Decides, for each stretch between two lines that were matched, whether the old or the new lines stand. */
class Weave {
  private readonly strands: Strands;
  private readonly definedOn: (line: string) => string | undefined;

  constructor(strands: Strands) {
    this.strands = strands;
    this.definedOn = definerFor(strands.path);
  }

  lines(): string[] {
    const { old, fresh, pairs } = this.strands;
    const middle = pairs.flatMap((pair, index) => {
      const next = pairs[index + 1];
      const [was, now] = [old[pair.old] as string, fresh[pair.fresh] as string];
      return [was.trimEnd() === now.trimEnd() ? was : now, ...(next ? this.between(pair, next) : this.after(pair))];
    });
    return [...this.before(pairs[0] as Pair), ...middle];
  }

  private before(first: Pair): string[] {
    const { old, fresh, isShown, aim } = this.strands;
    const added = fresh.slice(0, first.fresh).filter((line) => !ELISION.test(line));
    let from = first.old;
    while (from > 0 && isShown(from - 1)) from--;
    const lead = old.slice(from, first.old);
    const isReplaced = aim.removes ? this.isRewrittenWhole() : !aim.adds && areAsMany(lead, added);
    return [...old.slice(0, isReplaced ? from : first.old), ...(added.every(isBlank) ? [] : added)];
  }

  private between(pair: Pair, next: Pair): string[] {
    const { old, fresh, isShown, aim } = this.strands;
    const [was, now] = [old.slice(pair.old + 1, next.old), fresh.slice(pair.fresh + 1, next.fresh)];
    const isElided = now.some((line) => ELISION.test(line));
    if (isElided) return [...was, ...now.filter((line) => !ELISION.test(line) && !isBlank(line))];
    if (this.passesOver(was, now)) {
      // A new section or function starts where the one before it ends.
      const isPart = this.definedOn(now.find((line) => !isBlank(line)) ?? '');
      let at = isPart ? was.findIndex(this.definedOn) : 0;
      if (at < 0) at = was.length;
      while (at > 0 && isBlank(was[at - 1] as string)) at--;
      return was.toSpliced(at, 0, ...withoutBlankEnd(now));
    }
    const isSeen = was.every((_, offset) => isShown(pair.old + 1 + offset));
    if (now.every(isBlank)) {
      const isDropped = aim.removes || (!aim.adds && was.some((line) => !COMMENT.test(line) && indentOf(line) !== ''));
      if (was.every(isBlank) || !isSeen || !isDropped || (!aim.removes && was.some(this.definedOn))) return was;
      return now;
    }
    // A definition that the model passed over, or never saw, is none of its business.
    const mayPassOver = !aim.removes && (aim.adds || !now.some(this.definedOn));
    let cut = was.findIndex((line, offset) => !isShown(pair.old + 1 + offset) || (mayPassOver && this.definedOn(line)));
    if (cut < 0) return now;
    while (cut > 0 && isBlank(was[cut - 1] as string)) cut--;
    return [...withoutBlankEnd(now), ...was.slice(cut)];
  }

  private after(last: Pair): string[] {
    const { old, fresh, isShown, aim } = this.strands;
    const start = last.old + 1;
    const added = withoutBlankEnd(fresh.slice(last.fresh + 1).filter((line) => !ELISION.test(line)));
    const isElided = fresh.slice(last.fresh).some((line) => ELISION.test(line));
    let to = start;
    while (to < old.length && isShown(to)) to++;
    const header = this.strands.pairs.findLast(
      (pair) => this.definedOn(old[pair.old] as string) && blockEnd(old, pair.old) > start,
    );
    const end = header ? Math.min(to, blockEnd(old, header.old)) : start;
    const first = added.find((line) => !isBlank(line));
    if (isElided || (first === undefined && !aim.removes))
      return [...old.slice(start, end), ...added, ...old.slice(end)];
    if (aim.removes ? this.isRewrittenWhole() : !aim.adds && areAsMany(old.slice(start, to), added))
      return [...added, ...old.slice(to)];
    const depth = indentOf(header ? (old[header.old] as string) : '').length;
    const isOutside = first !== undefined && indentOf(first).length <= depth && !CLOSES.test(first);
    const closers = old.slice(start, end).filter((line) => CLOSES.test(line) && indentOf(line).length === depth);
    if (isOutside) return [...old.slice(start, end), ...added, ...old.slice(end)];
    const body = old.slice(start, end).filter((line) => /\w/.test(line) && !STUB.test(line));
    if (body[0] && this.passesOver(body, aim.adds ? [] : added)) return [...added, ...old.slice(start)];
    return [...added, ...(added.some((line) => CLOSES.test(line)) ? [] : closers), ...old.slice(end)];
  }

  /** Whether the new lines come beside the old ones. A model often writes only those that it needs. */
  private passesOver(was: readonly string[], now: readonly string[]): boolean {
    const { path, aim } = this.strands;
    const isSettings = SETTINGS.test(path);
    if (aim.removes || !(aim.adds || aim.keeps || isSettings)) return false;
    return (aim.adds && isSettings) || countOf(now) < countOf(was);
  }

  /** Only then does a line that is missing at either end count as removed. */
  private isRewrittenWhole(): boolean {
    const { old, isShown, pairs } = this.strands;
    const seen = old.filter((line, index) => isShown(index) && !isBlank(line));
    return pairs.length >= seen.length / 2 && pairs.every(({ isSame }) => isSame) && !this.hasInnerGap();
  }

  private hasInnerGap(): boolean {
    const { old, pairs } = this.strands;
    const span = old.slice(pairs[0]?.old, (pairs.at(-1)?.old ?? 0) + 1);
    return span.filter((line) => !isBlank(line)).length > pairs.length;
  }
}

const countOf = (lines: readonly string[]): number =>
  lines.filter((line) => !isBlank(line) && !COMMENT.test(line)).length;

function areAsMany(old: readonly string[], fresh: readonly string[]): boolean {
  return countOf(old) > 0 && countOf(old) === countOf(fresh) && !old.some((line) => COMMENT.test(line));
}

/** A line that was the last of what the model wrote may not be the last in the file. */
function withCommas(lines: readonly string[]): string[] {
  return lines.map((line, index) => {
    const next = lines.slice(index + 1).find((later) => !isBlank(later));
    const bare = line.replace(/,\s*$/, '');
    return isBlank(line) || /[[{:]\s*$/.test(line) ? line : next && !/^\s*[\]}]/.test(next) ? `${bare},` : bare;
  });
}

function withoutBlankEnd(lines: readonly string[]): string[] {
  return lines.slice(0, lines.findLastIndex((line) => !isBlank(line)) + 1);
}

export const isImport = (line: string): boolean => IMPORT.test(line) && !/[({,]\s*$/.test(line);

/** A model puts the imports that it needs above whatever it was shown. */
function takeImports(
  written: readonly string[],
  old: readonly string[],
  isShown: (index: number) => boolean,
): { imports: string[]; rest: string[] } {
  const sawImports = old.some((line, index) => IMPORT.test(line) && isShown(index));
  const count = written.findIndex((line) => !isBlank(line) && !isImport(line));
  const top = count < 0 ? written : written.slice(0, sawImports ? 0 : count);
  return { imports: top.filter((line) => !isBlank(line) && !old.includes(line)), rest: written.slice(top.length) };
}

export function withImports(lines: string[], imports: readonly string[]): string[] {
  if (imports.length === 0) return lines;
  const last = lines.findLastIndex((line) => IMPORT.test(line));
  if (last >= 0) return lines.toSpliced(blockEnd(lines, last), 0, ...imports);
  const heading = lines.findIndex((line) => !/^(?:#!|#.*coding|package |'use strict'|""".*"""$)/.test(line));
  return lines.toSpliced(Math.max(0, heading), 0, ...imports, '');
}

/** With as many blank lines before a definition as the file has before its last one. */
function spacedFrom(old: readonly string[], added: readonly string[], path: string): string[] {
  const definedOn = definerFor(path);
  if (!added.some(definedOn)) return [...added];
  const last = old.findLastIndex((line) => definedOn(line) && indentOf(line) === '');
  const gap = last - 1 - old.slice(0, Math.max(0, last)).findLastIndex((line) => !isBlank(line));
  return [...Array<string>(last > 0 ? gap : 1).fill(''), ...added];
}

/** A change to the indentation of a few lines is meant. One to most of them is the model's habit. */
function reindented(fresh: readonly string[], old: readonly string[], pairs: readonly Pair[]): string[] {
  const matched = pairs.map((pair): [string, string] => [fresh[pair.fresh] as string, old[pair.old] as string]);
  const moved = matched.filter(([now, was]) => indentOf(now) !== indentOf(was));
  const indented = matched.filter(([, was]) => indentOf(was) !== '');
  if (indented.length === 0 || moved.length < indented.length) return [...fresh];
  const reindenter = new Reindenter(matched, [...fresh], [...old]);
  return fresh.map((line) => reindenter.apply(line));
}

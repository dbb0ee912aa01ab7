import { findingAt, type SecretMatch } from './finding.js';

const SHORTEST = 4;
/** A longer value reaches a model only cut, so its runs are enough. A state costs 200 bytes. */
const LONGEST = 131_072;
/** Where panemate cuts inside a line. */
export const CUT_MARK = /…|\[\.\.\. \d{1,15} bytes cut \.\.\.\]| \[the rest of this long line is cut\]/g;
/** A shorter value counts only as a whole word on one line. */
const DISTINCTIVE = 10;
/** Stock passwords and small numbers are hidden where they are set. Hiding each `postgres` as well would only garble the text. */
const STOCK =
  /^(?:admin|root|user|test|pass|guest|secret|token|password|example|default|local|docker|ubuntu|postgres|mysql|redis|mongo|development|production|true|false|\d{1,5})$/i;
/** A blank that stands for a secret is also the name of a variable. */
const VARIABLE = /^[A-Z_]+_(?:KEY|TOKEN|SECRET|PASSWORD)$/;
/** A line break with the padding that a pane or a pager puts round it. */
const BREAK = /[ \t\r]{0,200}\n[ \t]{0,200}/y;
const WORD = /[A-Za-z0-9]/;

interface State {
  next: Map<number, State>;
  /** The longest proper suffix that is a state too. */
  fallback?: State;
  entry?: Entry;
  /** The longest entry that ends here. */
  match?: Entry;
}

interface Entry {
  value: string;
  /** With the text that must come before the value. */
  length: number;
}

export const isCommon = (value: string): boolean =>
  value.length < SHORTEST || STOCK.test(value) || VARIABLE.test(value);

/** Every run of the length by which a part of a value is known. */
export function runsOf(text: string): string[] {
  return Array.from({ length: text.length - SHORTEST + 1 }, (_, index) => text.slice(index, index + SHORTEST));
}

/** Finds any number of values in one pass (Aho-Corasick), across line breaks too. */
export class KnownValues {
  private readonly root: State = { next: new Map() };
  private readonly runs = new Set<string>();
  private isLinked = true;

  /** With `lead`, the value counts only after that text. */
  add(value: string, lead = ''): void {
    const sought = lead + value;
    if (!value || isCommon(sought)) return;
    if (!lead) for (const run of runsOf(value)) this.runs.add(run);
    if (value.length > LONGEST) return;
    let state = this.root;
    for (let index = 0; index < sought.length; index++) {
      const code = sought.charCodeAt(index);
      const next = state.next.get(code) ?? { next: new Map() };
      state.next.set(code, next);
      state = next;
    }
    if (state.entry) return;
    this.isLinked = false;
    state.entry = { value, length: sought.length };
  }

  /** What a cut has left of a value, on either side of its mark. */
  findRemnants(text: string): SecretMatch[] {
    if (this.runs.size === 0) return [];
    const isKnownAt = (index: number): boolean => index >= 0 && this.runs.has(text.slice(index, index + SHORTEST));
    const marks = [...text.matchAll(CUT_MARK)].map(({ index, 0: mark }) => [index, index + mark.length] as const);
    return marks.flatMap(([before, after], turn) => {
      const [floor, ceiling] = [marks[turn - 1]?.[1] ?? 0, marks[turn + 1]?.[0] ?? text.length];
      let [first, last] = [before - SHORTEST, after];
      while (first >= floor && isKnownAt(first)) first--;
      while (last + SHORTEST <= ceiling && isKnownAt(last)) last++;
      const remnants = [findingAt(text, first + 1, before), findingAt(text, after, last + SHORTEST - 1)];
      return remnants.filter(({ start, end }) => end - start >= SHORTEST);
    });
  }

  find(text: string): SecretMatch[] {
    if (this.root.next.size === 0) return [];
    if (!this.isLinked) this.link();
    const findings = this.scan(text, false);
    return text.includes('\n') ? findings.concat(this.scan(text, true)) : findings;
  }

  private scan(text: string, skipsBreaks: boolean): SecretMatch[] {
    const findings: SecretMatch[] = [];
    const positions = new Uint32Array(text.length);
    let [state, count] = [this.root, 0];
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (skipsBreaks && code <= 32 && state !== this.root) {
        BREAK.lastIndex = index;
        if (BREAK.test(text)) {
          index = BREAK.lastIndex - 1;
          continue;
        }
      }
      positions[count++] = index;
      state = this.step(state, code);
      if (!state.match) continue;
      const { value } = state.match;
      const [start, end] = [positions[count - value.length] ?? 0, index + 1];
      const before = state.match.length > value.length ? '' : text.charAt(start - 1);
      const isWord = end - start === value.length && !WORD.test(before + text.charAt(end));
      if (value.length >= DISTINCTIVE || isWord) findings.push({ start, end, value });
    }
    return findings;
  }

  private step(from: State | undefined, code: number): State {
    for (let state = from; state; state = state.fallback) {
      const next = state.next.get(code);
      if (next) return next;
    }
    return this.root;
  }

  private link(): void {
    const queue = [this.root];
    for (const state of queue) {
      for (const [code, next] of state.next) {
        next.fallback = this.step(state.fallback, code);
        next.match = next.entry ?? next.fallback.match;
        queue.push(next);
      }
    }
    this.isLinked = true;
  }
}

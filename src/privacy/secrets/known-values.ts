import type { Finding } from './patterns.js';

const SHORTEST = 4;
/** A shorter value counts only as a whole word on one line. */
const DISTINCTIVE = 10;
/** Stock passwords are hidden where they are set. Hiding each `postgres` as well would only garble the text. */
const STOCK =
  /^(?:admin|root|user|test|pass|guest|secret|token|password|example|default|local|docker|ubuntu|postgres|mysql|redis|mongo|development|production)$/i;
/** A line break with the padding that a pane or a pager puts round it. */
const BREAK = /[ \t\r]{0,200}\n[ \t]{0,200}/y;
const WORD = /[A-Za-z0-9]/;

interface State {
  next: Map<number, State>;
  /** The longest proper suffix that is a state too. */
  fallback?: State;
  value?: string;
  /** The longest value that ends here. */
  match?: string;
}

/** Finds any number of values in one pass (Aho-Corasick), across line breaks too. */
export class KnownValues {
  private readonly root: State = { next: new Map() };
  private isLinked = true;

  add(value: string): void {
    if (value.length < SHORTEST || value.includes('\n') || STOCK.test(value)) return;
    let state = this.root;
    for (let index = 0; index < value.length; index++) {
      const code = value.charCodeAt(index);
      const next = state.next.get(code) ?? { next: new Map() };
      state.next.set(code, next);
      state = next;
    }
    if (state.value === undefined) this.isLinked = false;
    state.value = value;
  }

  find(text: string): Finding[] {
    if (this.root.next.size === 0) return [];
    if (!this.isLinked) this.link();
    const findings = this.scan(text, false);
    return text.includes('\n') ? findings.concat(this.scan(text, true)) : findings;
  }

  private scan(text: string, skipsBreaks: boolean): Finding[] {
    const findings: Finding[] = [];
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
      const value = state.match;
      if (value === undefined) continue;
      const [start, end] = [positions[count - value.length] ?? 0, index + 1];
      const isWord = end - start === value.length && !WORD.test(text.charAt(start - 1) + text.charAt(end));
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
        next.match = next.value ?? next.fallback.match;
        queue.push(next);
      }
    }
    this.isLinked = true;
  }
}

import type { ParseStep, Source } from './source.js';

interface Branch<T> {
  next: Map<string, Branch<T>>;
  meaning?: T;
}

/** DeepSeek's markers also arrive with plain bars and underscores. */
function plain(character: string): string {
  return character === '｜' ? '|' : character === '▁' ? '_' : character.toLowerCase();
}

const MAX_NAMESPACE = 12;

/**
 * A set of markers, each with a meaning. Matching ignores case and waits for no more text than it must. `<*:name` stands
 * for that tag in any namespace.
 */
export class Marks<T> {
  readonly #root: Branch<T> = { next: new Map() };

  /** A marker that is added twice keeps its first meaning. */
  add(markers: Iterable<string>, meaning: T): this {
    for (const marker of markers) {
      let branch = this.#root;
      for (const character of marker.split('').map(plain)) {
        const next = branch.next.get(character) ?? { next: new Map() };
        branch.next.set(character, next);
        branch = next;
      }
      branch.meaning ??= meaning;
    }
    return this;
  }

  mayStartWith(character: string): boolean {
    return this.#root.next.has(plain(character));
  }

  /** The longest marker at `from`. */
  *match(source: Source, from: number): ParseStep<{ meaning: T; end: number } | undefined> {
    let found: { meaning: T; end: number } | undefined;
    let [branch, start] = yield* this.#pastNamespace(source, from);
    for (let end = start + 1; branch && branch.next.size > 0; end++) {
      branch = branch.next.get(plain(yield* source.at(end - 1)));
      if (branch?.meaning !== undefined) found = { meaning: branch.meaning, end };
    }
    return found;
  }

  /** Where the text ends, if it ends in the middle of a marker that starts at `from`. */
  *endInside(source: Source, from: number): ParseStep<number | undefined> {
    let [branch, start] = yield* this.#pastNamespace(source, from);
    for (let index = start; branch && branch.next.size > 0; index++) {
      const character = yield* source.at(index);
      if (character === '') return index;
      branch = branch.next.get(plain(character));
    }
    return undefined;
  }

  /** Where matching goes on, in the markers and in the text. */
  *#pastNamespace(source: Source, from: number): ParseStep<[Branch<T> | undefined, number]> {
    const tags = this.#root.next.get('<');
    if (!tags || (yield* source.at(from)) !== '<') return [this.#root, from];
    const isEndTag = (yield* source.at(from + 1)) === '/';
    const any = (isEndTag ? tags.next.get('/') : tags)?.next.get('*');
    const start = from + (isEndTag ? 2 : 1);
    const end = any ? yield* source.skip(start, /[a-z\d]/i, MAX_NAMESPACE) : start;
    return end > start && (yield* source.at(end)) === ':' ? [any, end] : [this.#root, from];
  }
}

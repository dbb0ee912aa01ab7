import { MAX_READS_PER_CHARACTER, tooTangled } from './limits.js';

/** So that a short reply never meets the cap on reads. */
const SPARE_CHARACTERS = 10_000;

/** A step of parsing. It pauses whenever it needs text that has not arrived, so chunking cannot change its result. */
export type ParseStep<T> = Generator<void, T, void>;

/** Thrown by a reader that cannot go on. It is no `Error`, since prose causes many and stack traces are slow. */
export class Unreadable {
  /** `cut`: the text ran out. `deep`: it is nested past the limit. */
  readonly cause: 'syntax' | 'cut' | 'deep';

  constructor(cause: Unreadable['cause']) {
    this.cause = cause;
  }
}

export const SPACE = /\s/;
export const BLANK = /[ \t]/;

/** Text that is still arriving, and the position of whoever reads a call from it. */
export class Source {
  // An array, because a string that grows by `+=` is copied whole at its next indexing.
  readonly #characters: string[] = [];
  #ending: 'stop' | 'cut' | undefined;
  #reads = 0;
  #furthest = 0;
  position = 0;

  append(text: string): void {
    for (let index = 0; index < text.length; index++) this.#characters.push(text.charAt(index));
  }

  end(ending: 'stop' | 'cut'): void {
    this.#ending = ending;
  }

  /** Whether the model chose to stop. It has a meaning only once `at` has given ''. */
  get stopped(): boolean {
    return this.#ending === 'stop';
  }

  /** The character at `index`, or '' past the end. */
  *at(index: number): ParseStep<string> {
    if (index > this.#furthest) this.#furthest = index;
    if (++this.#reads > MAX_READS_PER_CHARACTER * (this.#furthest + SPARE_CHARACTERS)) throw tooTangled();
    while (index >= this.#characters.length && !this.#ending) yield;
    return this.seen(index);
  }

  /** A character that has been read already. */
  seen(index: number): string {
    return this.#characters[index] ?? '';
  }

  slice(from: number, to: number): string {
    return this.#characters.slice(Math.max(0, from), to).join('');
  }

  /** The end of the run of characters that match `pattern`. */
  *skip(from: number, pattern: RegExp, most = Number.POSITIVE_INFINITY): ParseStep<number> {
    let index = from;
    while (index - from < most && pattern.test(yield* this.at(index))) index++;
    return index;
  }

  *has(index: number, text: string): ParseStep<boolean> {
    for (let offset = 0; offset < text.length; offset++) {
      if ((yield* this.at(index + offset)) !== text[offset]) return false;
    }
    return true;
  }

  /** Gives up at `index`. */
  *fail(index: number): ParseStep<never> {
    this.position = index;
    throw new Unreadable((yield* this.at(index)) === '' ? 'cut' : 'syntax');
  }
}

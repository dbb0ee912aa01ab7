import { ENVELOPE } from './aliases.js';
import type { Fields } from './json-value.js';
import { MAX_NESTING, tooDeep } from './limits.js';
import { decodeEscapes, QUOTES, readString } from './quoted-string.js';
import { type ParseStep, Source, SPACE, Unreadable } from './source.js';
import { CLOSING_BRACKET, keyAt, skipLayout } from './string-end.js';
import type { Vocabulary } from './vocabulary.js';

const LITERALS = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['none', null],
  ['undefined', null],
]);

/** Looks on while JSON is read that may be mere data. */
export interface JsonObserver {
  /** Returning false abandons the reading. */
  allowsKey(key: string): boolean;
  sawString(key: string | undefined, text: string): void;
  /** Whether strings deserve repair. */
  readonly isLenient: boolean;
}

/** The contents of brackets. Parentheses may hold both kinds. */
export interface Items {
  named: Fields;
  unnamed: unknown[];
}

/** Reads JSON and its dialects (Python, JavaScript, Gemma) at the source's position, forgiving slips of syntax. */
export class ValueReader {
  readonly #source: Source;
  readonly #vocabulary: Vocabulary;
  readonly #watcher: JsonObserver | undefined;
  readonly #due: string[];
  /** Whether a string has begun. */
  metString = false;

  /** `inList` says that the value is an item of a list which the caller has opened. */
  constructor(source: Source, vocabulary: Vocabulary, { inList = false, watcher }: ReaderOptions = {}) {
    this.#source = source;
    this.#vocabulary = vocabulary;
    this.#watcher = watcher;
    this.#due = inList ? [']'] : [];
  }

  *value(key?: string): ParseStep<unknown> {
    const source = this.#source;
    source.position = yield* skipLayout(source, source.position);
    const character = yield* source.at(source.position);
    if (character === '{') return (yield* this.items('}')).named;
    if (character === '[') return (yield* this.items(']')).unnamed;
    const opening = yield* QUOTES.match(source, source.position);
    if (!opening) return yield* this.#word();
    source.position = opening.end;
    this.metString = true;
    const positional = key === undefined && this.#due.at(-1) === ')';
    const place = { source, vocabulary: this.#vocabulary, due: this.#due, positional, key: key ?? '' };
    const text = yield* readString(place, opening.meaning, this.#watcher?.isLenient === false);
    this.#watcher?.sawString(key, text);
    return text;
  }

  /** Reads from an opening bracket to its `closer`. */
  *items(closer: string): ParseStep<Items> {
    const source = this.#source;
    if (this.#due.push(closer) > MAX_NESTING) throw new Unreadable('deep');
    source.position++;
    // Some chat templates teach doubled braces.
    if (closer === '}' && (yield* source.at(source.position)) === '{') source.position++;
    const named = new Map<string, unknown>();
    const unnamed: unknown[] = [];
    while (!(yield* this.#closes(closer, named.size + unnamed.length === 0))) {
      const start = source.position;
      const field = closer === ']' ? undefined : yield* keyAt(source, start);
      if (!field) {
        if (closer === '}') yield* this.#failAtKey();
        unnamed.push(yield* this.value());
        continue;
      }
      const key = decodeEscapes(field.key, '"');
      if (this.#watcher?.allowsKey(key) === false) yield* source.fail(start);
      source.position = field.end;
      const value = yield* this.value(key);
      const isRival = named.has(key) && named.get(key) !== value && !ENVELOPE.remarks.includes(key);
      if (isRival) yield* source.fail(source.position);
      named.set(key, value);
    }
    this.#due.pop();
    return { named: Object.fromEntries(named), unnamed };
  }

  /** Moves to the next item, or past the end of the brackets, which may lack their closer. */
  *#closes(closer: string, isEmpty: boolean): ParseStep<boolean> {
    const source = this.#source;
    const before = source.position;
    let index = yield* skipLayout(source, before);
    const comma = !isEmpty && (yield* source.at(index)) === ',';
    if (comma) index = yield* skipLayout(source, yield* source.skip(index, /,/));
    const character = yield* source.at(index);
    if (CLOSING_BRACKET.test(character)) {
      source.position = character !== closer && this.#due.includes(character) ? index : index + 1;
      return true;
    }
    if (!isEmpty && (yield* this.#vocabulary.boundaries.match(source, index))) return true;
    // Only outer brackets may be missing: with its own still open, an argument might have been cut.
    if (!isEmpty && CLOSING_BRACKET.test(source.seen(before - 1))) {
      if (character === '' ? source.stopped && !comma : character === '{' && closer !== ']') return true;
      const isApart = character === ';' || source.slice(before, index).includes('\n');
      if (character !== '' && !comma && isApart && !/["'{[]/.test(character)) return true;
    }
    if (character === '') yield* source.fail(index);
    source.position = index;
    return false;
  }

  /** A key that the end of the text interrupts is a cut, not a slip. */
  *#failAtKey(): ParseStep<never> {
    const source = this.#source;
    const end = yield* source.skip(source.position, /["'\w\\]/, 64);
    return yield* source.fail(source.seen(end) === '' ? end : source.position);
  }

  *#word(): ParseStep<unknown> {
    const source = this.#source;
    const start = source.position;
    const end = yield* source.skip(start, /[\w./~+-]/, 256);
    const word = source.slice(start, end);
    const next = yield* skipLayout(source, yield* source.skip(end, SPACE));
    const isWhole = /[,}\])]/.test(source.seen(next)) || source.slice(end, next).includes('\n');
    if (word === '' || source.seen(next) === '') return yield* source.fail(next);
    source.position = end;
    const isNumber = /^-?\d[\d.e+-]*$/i.test(word);
    const isLiteral = isNumber || LITERALS.has(word.toLowerCase());
    const endsWell = isWhole || (isLiteral && /["<]/.test(source.seen(next)));
    // In parentheses a bare word is a variable, whose value nobody knows.
    if (!endsWell || (!isLiteral && (this.#due.at(-1) === ')' || !/\w/.test(word)))) return yield* source.fail(end);
    // A number that would lose digits, such as 1.10, stays text until a schema asks for a number.
    if (isNumber) return String(Number(word)) === word ? Number(word) : word;
    return isLiteral ? LITERALS.get(word.toLowerCase()) : word;
  }
}

interface ReaderOptions {
  inList?: boolean;
  watcher?: JsonObserver;
}

/** The object or list that a whole text spells, or undefined. */
export function readWholeValue(text: string, vocabulary: Vocabulary): unknown {
  if (!/^\s*[{[]/.test(text)) return undefined;
  const source = new Source();
  source.append(text);
  source.end('stop');
  try {
    const { value } = new ValueReader(source, vocabulary).value().next();
    return /^[\s}\]]*$/.test(text.slice(source.position)) ? value : undefined;
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    if (error.cause === 'deep') throw tooDeep();
    return undefined;
  }
}

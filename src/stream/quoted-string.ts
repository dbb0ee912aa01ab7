import { COMMAND_KEYS, SENTENCE_KEYS } from './aliases.js';
import { QUOTINGS, type Quoting } from './formats.js';
import { Marks } from './marks.js';
import { ShellState } from './shell-state.js';
import type { ParseStep, Source } from './source.js';
import { type Surroundings, skipLayout, structureAfter } from './string-end.js';

export const QUOTES = new Marks<Quoting>();
for (const quoting of QUOTINGS) QUOTES.add([quoting.open], quoting);

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '"': '"', '\\': '\\' };
/** JSON has these too, but so have grep and sed. They are decoded only in a string whose every escape is JSON's. */
const CONTESTED_ESCAPES: Record<string, string> = { b: '\b', f: '\f', '/': '/' };
const ESCAPE = /\\(u[\da-fA-F]{4}|.)/gs;
/** In these arguments, `\b` beside a word is a pattern's boundary: nobody searches for a backspace. */
const PATTERN_KEYS = [...COMMAND_KEYS, 'pattern'];
const WORD_BOUNDARY = /(?<!\\)\\b[\w([]|[\w)\]+]\\b/;

/** Decodes a string's escapes. One that is unknown keeps its backslash. */
export function decodeEscapes(text: string, quote: string, key = ''): string {
  const known = (code: string): string | undefined => {
    if (code.length > 1) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return code === quote[0] ? code : ESCAPES[code];
  };
  const isPattern = PATTERN_KEYS.includes(key) && WORD_BOUNDARY.test(text);
  const isJson =
    !isPattern && [...text.matchAll(ESCAPE)].every(([, code = '']) => known(code) ?? CONTESTED_ESCAPES[code]);
  return text.replace(ESCAPE, (whole, code) => known(code) ?? (isJson ? CONTESTED_ESCAPES[code] : whole) ?? whole);
}

/**
 * Reads from just inside a string's opening quote to just past its end. A `strict` string ends at its first quote and
 * holds no line break, so that text which is probably prose is not held back for long.
 */
export function* readString(place: Surroundings, quoting: Quoting, strict: boolean): ParseStep<string> {
  if (quoting.exact) return yield* readExactString(place, quoting, strict);
  const { close, raw } = quoting;
  const { source } = place;
  const start = source.position;
  const end = close.length === 1 && !strict ? yield* weighedEnd(place, close) : yield* firstEnd(source, close, strict);
  source.position = end + close.length;
  const text = source.slice(start, end);
  return raw ? text : decodeEscapes(text, close, place.key);
}

/** Its first quote without an escape ends it, and the call must go on from there. */
function* readExactString(place: Surroundings, { close, escaped }: Quoting, strict: boolean): ParseStep<string> {
  const { source, key } = place;
  const start = source.position;
  const backslash = escaped ? '\\\\' : '\\';
  let end = start;
  for (let isEscaped = false; isEscaped || !(yield* source.has(end, close)); ) {
    const character = yield* source.at(end);
    if (character === '' || (strict && character === '\n')) return yield* source.fail(end);
    isEscaped = !isEscaped && (yield* source.has(end, backslash));
    end += escaped && character === '\\' && (yield* source.at(end + 1)) !== '' ? 2 : 1;
  }
  const written = source.slice(start, end);
  const text = decodeEscapes(escaped ? decodeEscapes(written, '"', key) : written, close.slice(-1), key);
  const inside = new Inside();
  if (COMMAND_KEYS.includes(key) || place.positional) for (const character of text) inside.push(character);
  const next = yield* skipLayout(source, end + close.length);
  const isInDoubt = inside.hasText && inside.doubtful;
  if (source.seen(next) === '') return yield* source.fail(next);
  if (isInDoubt || !/[,}\])]/.test(source.seen(next))) return yield* source.fail(end);
  source.position = end + close.length;
  return text;
}

function* firstEnd(source: Source, close: string, strict: boolean): ParseStep<number> {
  const isQuote = !close.startsWith('<');
  for (let index = source.position; ; index++) {
    const character = yield* source.at(index);
    if (character === '' || (strict && character === '\n')) return yield* source.fail(index);
    if (character === '\\' && isQuote && (yield* source.at(index + 1)) !== '') index++;
    else if (character === close[0] && (yield* source.has(index, close))) {
      // In `"""echo "a""""` the last three quotes are the end.
      if (!isQuote || close.length === 1 || (yield* source.at(index + close.length)) !== character) return index;
    }
  }
}

/** The end of a string that may hold quotes which the model forgot to escape. */
function* weighedEnd(place: Surroundings, quote: string): ParseStep<number> {
  const { source } = place;
  const inside = new Inside();
  // A sentence may hold a lone quote, as in `3.5" disk`.
  const isSentence = SENTENCE_KEYS.includes(place.key);
  for (let index = source.position; ; index++) {
    const character = yield* source.at(index);
    if (character === '') return yield* source.fail(index);
    if (character === '\\') {
      const escaped = yield* source.at(++index);
      // Between bare quotes, `\"` may be JSON's escape or the shell's, and those are different commands.
      if (escaped === '' || (escaped === inside.bareQuote && /["']/.test(escaped))) return yield* source.fail(index);
      inside.pushEscape(ESCAPES[escaped] ?? (escaped === quote ? quote : character + escaped));
      continue;
    }
    if (character === quote) {
      const { repaired, isBusy, doubtful } = inside;
      const verdict = yield* structureAfter(place, { after: index + 1, quote, doubtful, repaired });
      if (verdict !== 'no' && !(repaired && isBusy)) return index;
      if (verdict === 'sealed' && isSentence) return index;
      const isUnpaired = verdict === 'sealed' && inside.shell.quote === quote;
      const mayEnd = !isBusy && !doubtful && !isSentence;
      if (isUnpaired || (mayEnd && (yield* looksLikeAnEnd(source, index, inside.shell.word)))) {
        // If the reply stops before any bracket, it was cut rather than miswritten.
        const rest = yield* source.skip(index + 1, /[\s,}\])]/);
        return yield* source.fail(source.seen(rest) === '' ? rest : index);
      }
      inside.noteBareQuote(quote, yield* source.at(index + 1));
    }
    inside.push(character);
  }
}

/** A quote that follows a word and precedes punctuation opens nothing, except in the likes of `-F", "` or `$a" "$b`. */
function* looksLikeAnEnd(source: Source, index: number, word: string): ParseStep<boolean> {
  if (!/[\s,;}\])]/.test(yield* source.at(index + 1))) return false;
  const quote = source.seen(index);
  if (quote === "'" && /^\p{L}+s$/u.test(word)) return false;
  const end = yield* source.skip(index + 1, /[^\w"'+]/, 3);
  const isSeparator = (yield* source.at(end)) === quote && /[\s"'$]/.test(yield* source.at(end + 1));
  return !(isSeparator && /^-|\$/.test(word));
}

/** What is known about the text of a string so far. */
class Inside {
  readonly shell = new ShellState();
  repaired = false;
  /** The quote that the text opened without an escape, while it is open. */
  bareQuote = '';
  #last = '';
  #brackets = 0;
  /** Quotes inside quotes, as in `"$(dirname "$f")"`: they pair up only once the brackets close. */
  #nested = false;

  get hasText(): boolean {
    return this.#last !== '';
  }

  get isBusy(): boolean {
    return this.shell.isOpen || this.#nested;
  }

  get doubtful(): boolean {
    return this.isBusy || /^[ \t=([{]?$/.test(this.#last);
  }

  noteBareQuote(quote: string, next: string): void {
    this.repaired = true;
    const opensAgain = /[ =([{:,-]/.test(this.#last) && /[\w$/~.]/.test(next);
    if (this.shell.quote === quote && this.#brackets > 0 && opensAgain) this.#nested = true;
  }

  push(character: string): void {
    const wasQuoted = this.shell.quote !== '';
    this.pushEscape(character);
    if (!wasQuoted) this.bareQuote = this.shell.quote;
    if ('([{'.includes(character)) this.#brackets++;
    else if (')]}'.includes(character) && this.#brackets > 0) this.#brackets--;
    if (this.#brackets === 0) this.#nested = false;
  }

  pushEscape(text: string): void {
    this.shell.push(text);
    this.#last = text;
    if (!this.shell.quote) this.bareQuote = '';
  }
}

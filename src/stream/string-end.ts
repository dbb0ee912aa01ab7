import { ENVELOPE } from './aliases.js';
import { BLANK, type ParseStep, type Source, SPACE } from './source.js';
import type { Vocabulary } from './vocabulary.js';

export const CLOSING_BRACKET = /[}\])]/;
const KEY_QUOTES: Record<string, string> = { '"': '"', "'": "'", '“': '”', '‘': '’' };
const PLAIN_KEY = /^\p{L}[\p{L}\d_. -]*$/u;
/** How far a key, a comment or the rest of a line is followed. */
const REACH = 300;

/** Where a string stands. */
export interface Surroundings {
  source: Source;
  vocabulary: Vocabulary;
  /** The closing brackets that are due, outermost first. */
  due: readonly string[];
  /** It is an argument with no name. */
  positional: boolean;
  /** The name of the field whose value it is. */
  key: string;
}

interface Key {
  key: string;
  quoted: boolean;
  end: number;
}

/** Skips white space, and comments that follow it. */
export function* skipGap(source: Source, from: number): ParseStep<number> {
  let index = yield* source.skip(from, SPACE);
  for (let comments = 0; comments < 8 && index > from; comments++) {
    const isBlock = yield* source.has(index, '/* ');
    if (!isBlock && !(yield* source.has(index, '//')) && !(yield* source.has(index, '# '))) break;
    const end = yield* source.skip(index + 2, isBlock ? /[^/]/ : /[^\n]/, REACH);
    if ((yield* source.at(end)) !== (isBlock ? '/' : '\n')) break;
    index = yield* source.skip(end + 1, SPACE);
  }
  return index;
}

/** Skips a gap between the parts of a call. Where the call was escaped as a whole, its line breaks were too. */
export function* skipLayout(source: Source, from: number): ParseStep<number> {
  let index = yield* skipGap(source, from);
  while (source.seen(index) === '\\' && /[nrt]/.test(yield* source.at(index + 1))) {
    index = yield* skipGap(source, index + 2);
  }
  return index;
}

/** The key at `from`, quoted or bare, with the end of the `:` or `=` after it. */
export function* keyAt(source: Source, from: number): ParseStep<Key | undefined> {
  if (yield* source.has(from, '\\"')) return yield* escapedKeyAt(source, from + 2);
  const close = KEY_QUOTES[yield* source.at(from)];
  let end = close ? from + 1 : yield* source.skip(from, /[\w-]/, REACH);
  for (; close && (yield* source.at(end)) !== close; end++) {
    if (end - from > REACH || /^\n?$/.test(source.seen(end))) return undefined;
    if (source.seen(end) === '{' && namesArguments(source, from + 1, end)) return argumentsAt(end);
    if (source.seen(end) === '\\') end++;
  }
  if (end === from) return undefined;
  const separator = yield* source.skip(close ? end + 1 : end, close ? SPACE : BLANK, REACH);
  const character = yield* source.at(separator);
  if (close && character === '{' && namesArguments(source, from + 1, end)) return argumentsAt(separator);
  if (!/[:=]/.test(character)) return undefined;
  return { key: source.slice(close ? from + 1 : from, end), quoted: close !== undefined, end: separator + 1 };
}

/** Llama drops the colon after this key, and at times its closing quote too. */
function namesArguments(source: Source, from: number, to: number): boolean {
  return ENVELOPE.arguments.includes(source.slice(from, to).replace(/[:= ]{1,2}$/, ''));
}

function* escapedKeyAt(source: Source, start: number): ParseStep<Key | undefined> {
  const end = yield* source.skip(start, /[\w-]/, REACH);
  if (!(yield* source.has(end, '\\"'))) return undefined;
  const colon = yield* source.skip(end + 2, BLANK, REACH);
  return (yield* source.at(colon)) === ':'
    ? { key: source.slice(start, end), quoted: true, end: colon + 1 }
    : undefined;
}

function argumentsAt(end: number): Key {
  return { key: 'arguments', quoted: true, end };
}

export interface Candidate {
  /** Just past the quote. */
  after: number;
  quote: string;
  /** The quote stands where a command would open one, so it takes more to believe that it ends the string. */
  doubtful: boolean;
  /** The string already holds a quote that was not escaped. */
  repaired: boolean;
}

/** Whether the rest of a call follows a quote. `sealed` means that brackets and then closing markup follow it. */
export function* structureAfter(place: Surroundings, candidate: Candidate): ParseStep<'sealed' | 'yes' | 'no'> {
  const { source, vocabulary, due } = place;
  const run = yield* punctuationAfter(source, candidate.after);
  if (yield* vocabulary.boundaries.match(source, run.end)) {
    if (run.brackets > 0) return 'sealed';
    return candidate.doubtful ? 'no' : 'yes';
  }
  const container = due[due.length - 1 - run.brackets];
  let fits: boolean;
  if (source.seen(run.end) === '') {
    const isSound = container === undefined && !candidate.repaired && (source.stopped || !candidate.doubtful);
    fits = isSound || (run.brackets > 0 && !run.comma && source.stopped && !candidate.doubtful);
  } else if (container === undefined) fits = yield* callEnds(source, run, candidate);
  else fits = yield* itemFollows(place, container, run, candidate);
  return fits ? 'yes' : 'no';
}

interface Punctuation {
  brackets: number;
  /** These three describe what stands after the last bracket. */
  comma: boolean;
  spaced: boolean;
  newline: boolean;
  end: number;
}

function* punctuationAfter(source: Source, from: number): ParseStep<Punctuation> {
  let [brackets, comma, index] = [0, false, from];
  for (;;) {
    const end = yield* skipGap(source, index);
    const character = yield* source.at(end);
    if (CLOSING_BRACKET.test(character)) [brackets, comma] = [brackets + 1, false];
    else if (character === ',') comma = true;
    else return { brackets, comma, spaced: end > index, newline: source.slice(index, end).includes('\n'), end };
    index = end + 1;
  }
}

/** Every bracket is closed. They were the call's own, unless the line goes on to close them again. */
function* callEnds(source: Source, run: Punctuation, { quote, doubtful, repaired }: Candidate): ParseStep<boolean> {
  if (!run.spaced && /["']/.test(source.seen(run.end))) return false;
  if (run.newline || !(doubtful || repaired)) return true;
  const next = yield* source.skip(run.end, /[;\s]/, REACH);
  if (/[{(]/.test(yield* source.at(yield* source.skip(next, /[\w.]/, REACH)))) return true;
  for (let index = run.end; index < run.end + REACH; index++) {
    const character = yield* source.at(index);
    if (character === '') return source.stopped && !source.slice(run.end, index).includes(quote);
    if (character === '\n') break;
    if (character === quote && CLOSING_BRACKET.test(yield* source.at(index + 1))) return false;
  }
  return true;
}

function* itemFollows(
  { source, vocabulary, positional }: Surroundings,
  container: string,
  run: Punctuation,
  { doubtful, repaired }: Candidate,
): ParseStep<boolean> {
  const next = source.seen(run.end);
  if (run.comma && (container === ']' || (next === '{' && run.brackets > 0))) return true;
  if (!run.comma && doubtful) return false;
  if (!run.comma && run.brackets > 0 && (run.newline || /[{;]/.test(next))) return true;
  const field = yield* keyAt(source, run.end);
  if (!field) {
    const start = next + (yield* source.at(run.end + 1));
    return positional && run.comma && run.spaced && /^(\d|No|["'][\p{L}\d])/u.test(start);
  }
  if (!run.comma && !run.spaced && run.brackets === 0) return false;
  if (vocabulary.knowsKey(field.key)) return true;
  if (field.quoted) return PLAIN_KEY.test(field.key) || (run.comma && !doubtful && !repaired);
  return run.comma && !doubtful;
}

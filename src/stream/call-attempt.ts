import { type CheckedCall, CUT, checkCall, UNREADABLE } from './call-check.js';
import { CallReader, fenceAt } from './call-reader.js';
import type { Draft } from './envelope.js';
import { CALL_FENCES } from './formats.js';
import { isFields } from './json-value.js';
import { tooDeep } from './limits.js';
import { BLANK, type ParseStep, type Source, SPACE, Unreadable } from './source.js';
import type { Vocabulary } from './vocabulary.js';

export interface Attempt {
  /** The text up to `end` is markup, to be hidden. Otherwise it is prose, in which no call starts. */
  isMarkup: boolean;
  end: number;
  findings: CheckedCall[];
}

export interface CallPosition {
  start: number;
  /** The end of the marker that suggested a call. */
  signEnd: number;
  startsLine: boolean;
  /** No prose has come before. */
  startsReply: boolean;
}

/** Reads what may be a call, and decides whether it is one, is a broken one, or is prose. */
export function* attemptCall(source: Source, vocabulary: Vocabulary, place: CallPosition): ParseStep<Attempt> {
  const reader = new CallReader(source, vocabulary, place.startsLine);
  source.position = place.start;
  let failure: Unreadable | undefined;
  try {
    yield* reader.read();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    failure = error;
  }
  const prose: Attempt = { isMarkup: false, end: reader.hasBegun ? source.position : place.start, findings: [] };
  if (!failure) return yield* judgeWhole(source, vocabulary, place, reader, prose);
  if (!(yield* isBrokenCall(source, vocabulary, place, reader, failure))) return prose;
  if (failure.cause === 'deep') throw tooDeep();
  yield* skipWreck(source, vocabulary, reader);
  const findings = reader.drafts.map((draft) => checkCall(draft, vocabulary));
  return { isMarkup: true, end: source.position, findings: [...findings, failure.cause === 'cut' ? CUT : UNREADABLE] };
}

function* judgeWhole(
  source: Source,
  vocabulary: Vocabulary,
  place: CallPosition,
  reader: CallReader,
  prose: Attempt,
): ParseStep<Attempt> {
  const { drafts } = reader;
  const findings = drafts.map((draft) => (draft.name === undefined ? UNREADABLE : checkCall(draft, vocabulary)));
  const markup = { isMarkup: true, end: source.position, findings };
  if (reader.isMarked) return markup;
  if (drafts.some((draft, index) => isMeant(draft, findings[index], vocabulary, place))) {
    return (yield* isInSentence(source, vocabulary, place, reader)) ? prose : markup;
  }
  // A reply that is nothing but a call of an unknown tool deserves a correction. It is still shown: it may be data.
  const isCallShaped = drafts.every((draft) => typeof draft.name === 'string' && isPlainCall(draft));
  if (!place.startsReply || !isCallShaped) return prose;
  const isAlone = source.seen(yield* source.skip(source.position, SPACE)) === '';
  return isAlone ? { ...prose, findings } : prose;
}

/** A name and named arguments, and nothing that would make it a record or a tool's definition. */
function isPlainCall({ args, flat, foreign, unnamed = [] }: Draft): boolean {
  const isNamed = isFields(args) || (typeof args === 'string' && args.startsWith('{'));
  return isNamed && !flat && !foreign && unnamed.length === 0 && !isSchema(args);
}

function isSchema(args: unknown): boolean {
  if (!isFields(args) || !isFields(args.properties)) return false;
  return Object.values(args.properties).every((property) => isFields(property) && !('value' in property));
}

/** Without markup, the less usual a name is, the more the rest must look like a call. */
function isMeant(draft: Draft, finding: CheckedCall | undefined, vocabulary: Vocabulary, place: CallPosition): boolean {
  const found = typeof draft.name === 'string' ? vocabulary.find(draft.name) : undefined;
  if (!found || !finding || isSchema(draft.args)) return false;
  const isValid = 'call' in finding;
  if (found.byAlias) return isValid && isPlainCall(draft);
  const isEmpty = isFields(draft.args) && Object.keys(draft.args).length === 0 && !draft.unnamed?.length;
  if (draft.flat) return isValid && !draft.foreign && !isEmpty;
  // `name()` is how prose refers to a function.
  if (draft.unnamed && isEmpty) return isValid && place.startsLine;
  return isValid || !draft.foreign;
}

/** Whether a sentence goes on after the call, as in "you could use read_file(path="a") for that". */
function* isInSentence(
  source: Source,
  vocabulary: Vocabulary,
  place: CallPosition,
  reader: CallReader,
): ParseStep<boolean> {
  if ((place.startsLine && !reader.isParenthesized) || /[`~]/.test(source.seen(source.position - 1))) return false;
  const next = yield* source.skip(source.position, BLANK);
  return /[a-z:]/.test(source.seen(next)) && (yield* vocabulary.signs.match(source, next))?.meaning !== 'name';
}

function* isBrokenCall(
  source: Source,
  vocabulary: Vocabulary,
  place: CallPosition,
  reader: CallReader,
  { cause }: Unreadable,
): ParseStep<boolean> {
  if (reader.showsCall(cause === 'cut')) return true;
  const { marks, label } = yield* fenceAt(source, place.start);
  if (CALL_FENCES.has(label)) return true;
  // A plain fence with more in it than calls is an example.
  if (marks && reader.drafts.length > 0 && cause !== 'cut') return false;
  if (!reader.isMarked) {
    return reader.drafts.some((draft) => isMeant(draft, checkCall(draft, vocabulary), vocabulary, place));
  }
  if (reader.hasBegun || (cause === 'cut' && !source.stopped)) return true;
  // With nothing like a call after it, an opener in a sentence is only being talked about.
  const followsWord = !place.startsLine && /[ "'(]/.test(source.seen(place.start - 1));
  const next = yield* source.at(place.signEnd);
  return !marks && !(followsWord && next !== '\n') && !/[ ,.]/.test(next);
}

/** Moves past the rest of a call that cannot be read. */
function* skipWreck(source: Source, vocabulary: Vocabulary, reader: CallReader): ParseStep<void> {
  for (; ; source.position++) {
    const index = source.position;
    const character = yield* source.at(index);
    if (character === '') return;
    if (!reader.isMarked && !reader.fence && (yield* source.has(index, '\n\n'))) return;
    if (character === '`' && !(reader.fence && source.seen(index - 1) === '\n')) continue;
    if (vocabulary.boundaries.mayStartWith(character) && (yield* vocabulary.boundaries.match(source, index))) break;
  }
  yield* reader.skipTrailer();
}

import type { ToolSpec } from '../core/messages.js';
import { type Draft, draftsOf, EnvelopeWatcher } from './envelope.js';
import { CALL_FENCES, DATA_FENCES, OPENING_FENCE } from './formats.js';
import { type Fields, isFields } from './json-value.js';
import { argumentTagAt, readAttributes, readElement, readLineArgument, readTaggedArguments } from './raw-arguments.js';
import { BLANK, type ParseStep, type Source, SPACE } from './source.js';
import { keyAt, skipGap, skipLayout } from './string-end.js';
import { readWholeValue, ValueReader } from './value-reader.js';
import { JOINERS, LEADS, type Vocabulary } from './vocabulary.js';

/** The most leads or joiners in a row. It bounds how often one stretch of text is read. */
const MOST_MARKS = 8;
const MAX_NAME = 128;
const MESSAGE = '<|message|>';

/** The backticks or tildes at `from`, and the label after them. */
export function* fenceAt(source: Source, from: number): ParseStep<{ marks: string; label: string; end: number }> {
  const marksEnd = yield* source.skip(from, (yield* source.at(from)) === '~' ? /~/ : /`/);
  const marks = source.slice(from, marksEnd);
  if (marks.length < 3) return { marks, label: '', end: marksEnd };
  const labelStart = yield* source.skip(marksEnd, BLANK, 1);
  const end = yield* source.skip(labelStart, /[\w+#-]/, 40);
  return { marks, label: source.slice(labelStart, end).toLowerCase(), end };
}

/** Reads the calls that start at the source's position, and keeps what it saw for a verdict on them. */
export class CallReader {
  readonly #source: Source;
  readonly #vocabulary: Vocabulary;
  readonly #startsLine: boolean;
  readonly drafts: Draft[] = [];
  /** Markup has shown that a call is meant. */
  isMarked = false;
  /** The arguments, or the JSON, have begun. */
  hasBegun = false;
  isParenthesized = false;
  /** The marks of a fence that is still open. */
  fence = '';
  #inList = false;
  #hasLead = false;
  #showsCall: (isCut: boolean) => boolean = () => false;

  constructor(source: Source, vocabulary: Vocabulary, startsLine: boolean) {
    this.#source = source;
    this.#vocabulary = vocabulary;
    this.#startsLine = startsLine;
  }

  /** After a failure: whether the text so far was a call, even if no markup says so. */
  showsCall(isCut: boolean): boolean {
    return this.#showsCall(isCut);
  }

  *read(): ParseStep<void> {
    do {
      this.#showsCall = () => false;
      yield* this.#skipLeads();
      const isQuoted = this.isMarked && (yield* this.#source.has(this.#source.position, '"{'));
      if (isQuoted || (yield* this.#source.at(this.#source.position)) === '{') yield* this.#readEnvelope();
      else yield* this.#readNamed();
    } while (yield* this.skipTrailer());
  }

  /** Skips what closes or separates calls, and tells whether another belongs with them. */
  *skipTrailer(): ParseStep<boolean> {
    const source = this.#source;
    let isClosed = false;
    for (;;) {
      const index = yield* this.#skipAsides();
      const character = source.seen(index);
      const boundary = yield* this.#vocabulary.boundaries.match(source, index);
      if (boundary?.meaning === 'closer') {
        source.position = boundary.end;
        isClosed = this.isMarked = true;
      } else if (this.fence && (yield* source.has(index, this.fence.slice(0, 3)))) {
        source.position = yield* source.skip(index, /[`~]/);
        this.fence = '';
      } else if (character === '<' && (yield* this.#skipLastMarker(index, boundary))) {
        return false;
      } else if (/[}\]),;]/.test(character)) {
        source.position = index + 1;
        if (character === ']') this.#inList = false;
      } else {
        if (character === '' || boundary?.meaning === 'other') return false;
        const isListed = this.#inList && source.seen(source.position - 1) === ',';
        return this.fence !== '' || isListed || (character === '{' && this.isMarked && !isClosed);
      }
    }
  }

  /** A reply may end in half a marker, or write an opener for its last closer. */
  *#skipLastMarker(index: number, whole?: { meaning: string; end: number }): ParseStep<boolean> {
    const source = this.#source;
    if (whole?.meaning === 'other') return false;
    const end = whole
      ? yield* source.skip(whole.end, SPACE)
      : yield* this.#vocabulary.boundaries.endInside(source, index);
    if (end === undefined || source.seen(end) !== '' || (whole && !source.stopped)) return false;
    source.position = end;
    return true;
  }

  /** The end of white space. In a fence of calls, that takes in comments, `result =` and `print(result)`. */
  *#skipAsides(): ParseStep<number> {
    const source = this.#source;
    if (!this.fence || !this.isMarked) {
      const end = yield* source.skip(source.position, SPACE);
      return this.isMarked && source.seen(end) === '\\' ? yield* skipLayout(source, end) : end;
    }
    for (;;) {
      const start = yield* skipGap(source, source.position);
      const isPrint = yield* source.has(start, 'print(');
      const end = yield* source.skip(isPrint ? start + 'print('.length : start, /\w/, 64);
      const tail = isPrint ? ')' : ' = ';
      if (end === start || !(yield* source.has(end, tail))) return start;
      source.position = end + tail.length;
    }
  }

  *#skipLeads(): ParseStep<void> {
    const source = this.#source;
    for (let count = 0; count < MOST_MARKS; count++) {
      source.position = yield* this.#skipAsides();
      const lead = yield* LEADS.match(source, source.position);
      if (lead) {
        source.position = lead.meaning === 'id' ? yield* source.skip(lead.end, /[\w"'>-]/, 64) : lead.end;
        this.#hasLead = true;
        this.isMarked ||= lead.meaning !== 'other';
        if (source.slice(lead.end - 3, lead.end) === 'to=') yield* this.#skipRecipient();
      } else if (source.seen(source.position) === '[' && !this.#inList) {
        source.position++;
        this.#inList = true;
      } else if (!(yield* this.#skipFence(source.position))) return;
    }
  }

  /** `to=name<|message|>` before a call that names its tool again. */
  *#skipRecipient(): ParseStep<void> {
    const source = this.#source;
    const end = yield* source.skip(source.position, /[\w.:-]/, MAX_NAME);
    if (!(yield* source.has(end, MESSAGE))) return;
    this.isMarked = true;
    const next = yield* source.skip(end + MESSAGE.length, SPACE);
    if ((yield* LEADS.match(source, next))?.meaning === 'opener') source.position = next;
  }

  *#skipFence(from: number): ParseStep<boolean> {
    if (this.fence) return false;
    const { marks, label, end } = yield* fenceAt(this.#source, from);
    if (marks.length < 3 || !(CALL_FENCES.has(label) || DATA_FENCES.has(label) || label === OPENING_FENCE))
      return false;
    this.#source.position = end;
    this.fence = marks;
    this.isMarked ||= CALL_FENCES.has(label);
    return true;
  }

  *#readEnvelope(): ParseStep<void> {
    const source = this.#source;
    // In a line of prose, escaped JSON is the inside of some string.
    const isEscaped = (yield* source.at(source.position + 1)) === '\\';
    if (isEscaped && !this.isMarked && !this.#startsLine) yield* source.fail(source.position);
    const watcher = this.isMarked ? undefined : new EnvelopeWatcher(this.#vocabulary);
    if (watcher) this.#showsCall = (isCut) => watcher.showsCall(isCut);
    this.hasBegun = true;
    const read = yield* new ValueReader(source, this.#vocabulary, { inList: this.#inList, watcher }).value();
    const value = typeof read === 'string' ? readWholeValue(read, this.#vocabulary) : read;
    const drafts = draftsOf(value, this.#vocabulary);
    for (const draft of drafts.length > 0 ? drafts : [{ name: undefined, args: value }]) this.drafts.push(draft);
  }

  *#readNamed(): ParseStep<void> {
    const source = this.#source;
    const start = yield* source.skip(source.position, /["'`<]/, 1);
    let end = yield* source.skip(start, /[\w.-]/, MAX_NAME);
    while (end - start < MAX_NAME && (yield* source.has(end, '\\_')))
      end = yield* source.skip(end + 1, /[\w.-]/, MAX_NAME);
    if (end === start) yield* source.fail(source.seen(start) === '' ? start : source.position);
    const name = source.slice(start, end);
    const found = this.#vocabulary.find(name);
    source.position = start > source.position ? yield* source.skip(end, /["'`]/, 1) : end;
    // `Action: [name]`
    if (found && this.#inList && (yield* source.has(end, ']\n'))) [source.position, this.#inList] = [end + 1, false];
    const values = new ValueReader(source, this.#vocabulary, { inList: this.#inList });
    this.#showsCall = (isCut) => found !== undefined && values.metString && (isCut || !found.byAlias);
    if ((yield* source.at(source.position)) !== '(') {
      const inTag = found && (yield* this.#readInTag(start, end, found.tool));
      this.drafts.push({ name, args: inTag ?? (yield* this.#readArguments(values, found !== undefined)) });
      return;
    }
    if (!found && !this.isMarked && this.drafts.length === 0) {
      // Only `[name(key=` makes a call of a name that nobody offered.
      if (!this.#inList || !this.#startsLine || !(yield* keyAt(source, end + 1))) yield* source.fail(end);
    }
    this.hasBegun = this.isParenthesized = true;
    const { named, unnamed } = yield* values.items(')');
    const isObject = unnamed.length === 1 && isFields(unnamed[0]) && Object.keys(named).length === 0;
    this.drafts.push(isObject ? { name, args: unnamed[0] } : { name, args: named, unnamed });
  }

  /** `<read_file path="a"/>` and `<read_file>a</read_file>`, given where the name stands. */
  *#readInTag(start: number, end: number, { parameters }: ToolSpec): ParseStep<Fields | undefined> {
    const source = this.#source;
    const isTag = source.seen(start - 1) === '<' && this.#startsLine;
    if (!isTag && !this.isMarked) return undefined;
    let args = yield* readAttributes(source);
    const [key, ...others] = parameters.required ?? [];
    if (!args && isTag && source.seen(end) === '>' && key !== undefined && others.length === 0) {
      const first = yield* source.skip(end + 1, SPACE);
      if (/^[<{]?$/.test(source.seen(first)) || source.seen(end + 1) === ' ') return undefined;
      source.position = end + 1;
      this.isMarked = this.hasBegun = true;
      args = { [key]: yield* readElement(source, this.#vocabulary, key, `</${source.slice(start, end)}>`) };
    }
    if (args) this.isMarked = this.hasBegun = true;
    return args;
  }

  *#readArguments(values: ValueReader, isTool: boolean): ParseStep<unknown> {
    const source = this.#source;
    const nameEnd = source.position;
    const takesLine = yield* this.#skipJoiners();
    const start = yield* source.skip(source.position, this.#gap);
    const character = source.seen(start);
    const isObject = character === '{' && (!takesLine || (yield* opensObject(source, start)));
    // Without markup, a word after the name is prose, and must not be held back.
    const mayBeTag = !takesLine && (character === '<' || this.isMarked);
    const isTagged = mayBeTag && (yield* argumentTagAt(source, this.#vocabulary, start)) !== undefined;
    const isEmpty = (yield* this.#vocabulary.boundaries.match(source, start))?.meaning === 'closer';
    const isAttached = start === nameEnd && source.seen(nameEnd) === '{';
    const isPossible = this.isMarked || isTool || isAttached;
    if (!isPossible || !(isObject || isTagged || takesLine || (isEmpty && this.isMarked))) {
      const cutAt = yield* this.#vocabulary.argumentTags.endInside(source, start);
      return yield* source.fail(cutAt ?? start);
    }
    this.hasBegun = true;
    if (isTagged) {
      this.isMarked = true;
      return yield* readTaggedArguments(source, this.#vocabulary);
    }
    if (isObject) return yield* values.value();
    return takesLine ? yield* readLineArgument(source, this.#vocabulary) : {};
  }

  /** A name in the middle of a sentence has nothing to do with the next line. */
  get #gap(): RegExp {
    return this.isMarked || this.#hasLead || this.#startsLine ? SPACE : BLANK;
  }

  /** Tells whether the argument may be plain text. */
  *#skipJoiners(): ParseStep<boolean> {
    const source = this.#source;
    if (this.isMarked) source.position = yield* source.skip(source.position, /[=,]/, 1);
    const closer = yield* this.#vocabulary.boundaries.match(source, source.position);
    // `<function>name</function>{...}`
    if (
      closer?.meaning === 'closer' &&
      source.seen(source.position) === '<' &&
      (yield* source.at(closer.end)) === '{'
    ) {
      source.position = closer.end;
    }
    for (let count = 0; count < MOST_MARKS; count++) {
      const index = yield* source.skip(source.position, this.#gap);
      const joiner = yield* JOINERS.match(source, index);
      if (!joiner) {
        if (yield* this.#skipFence(index)) continue;
        break;
      }
      source.position = joiner.meaning === 'id' ? yield* source.skip(joiner.end, /\w/, 64) : joiner.end;
      if (joiner.meaning !== 'line') continue;
      this.isMarked = true;
      yield* this.#skipFence(yield* source.skip(source.position, SPACE));
      return true;
    }
    return false;
  }
}

/** In a line of shell, `{` may open a group of commands instead. */
function* opensObject(source: Source, brace: number): ParseStep<boolean> {
  const next = yield* source.skip(brace + 1, SPACE);
  return /^["'}]?$/.test(source.seen(next)) || (yield* keyAt(source, next)) !== undefined;
}

import { COMMAND_KEYS } from './aliases.js';
import { ARGUMENT_TAGS, type ArgumentTag, KEY_THEN_VALUE } from './formats.js';
import type { Fields } from './json-value.js';
import { ShellState } from './shell-state.js';
import { BLANK, type ParseStep, type Source, SPACE } from './source.js';
import { STEPS, type Vocabulary } from './vocabulary.js';

const MAX_KEY = 64;

/** Reads arguments written as tags. Their values are raw text, less one newline at each end. */
export function* readTaggedArguments(source: Source, vocabulary: Vocabulary): ParseStep<Fields> {
  const fields = new Map<string, string>();
  for (;;) {
    const start = yield* source.skip(source.position, SPACE);
    const found = yield* argumentTagAt(source, vocabulary, start);
    if (!found) {
      const cutAt = yield* vocabulary.argumentTags.endInside(source, start);
      return cutAt === undefined || source.stopped ? Object.fromEntries(fields) : yield* source.fail(cutAt);
    }
    source.position = found.end;
    const tag = found.meaning === 'element' ? undefined : found.meaning;
    const key = tag ? yield* readKey(source, tag) : source.slice(start + 1, found.end - 1);
    const namespace = /^<(\w+):/.exec(source.slice(start, found.end))?.[1] ?? '';
    const value = yield* readElement(source, vocabulary, key, tag?.end.replace('*', namespace) ?? `</${key}>`);
    if ((fields.get(key) ?? value) !== value) yield* source.fail(source.position);
    fields.set(key, value);
  }
}

/** The tag that starts an argument. Before a key that ends in `</arg_key>` it may be missing. */
export function* argumentTagAt(
  source: Source,
  vocabulary: Vocabulary,
  from: number,
): ParseStep<{ meaning: ArgumentTag | 'element'; end: number } | undefined> {
  const found = yield* vocabulary.argumentTags.match(source, from);
  if (found) return found;
  const end = yield* source.skip(from, /\w/, MAX_KEY);
  return end > from && (yield* source.has(end, KEY_THEN_VALUE.keyEnd))
    ? { meaning: KEY_THEN_VALUE, end: from }
    : undefined;
}

/** Reads the value of `key`, from just inside its tag. */
export function* readElement(source: Source, vocabulary: Vocabulary, key: string, endTag: string): ParseStep<string> {
  const start = source.position;
  const text = source.slice(start, yield* findValueEnd(source, vocabulary, key, endTag));
  return text.replace(text.startsWith('\r\n') ? /^\r\n|\r?\n$/g : /^\n|\n$/g, '');
}

/** Reads `key="value" ... />`, or gives undefined when no attribute follows. A value ends at its first quote. */
export function* readAttributes(source: Source): ParseStep<Fields | undefined> {
  const fields = new Map<string, string>();
  for (;;) {
    const start = yield* source.skip(source.position, SPACE);
    const keyEnd = yield* source.skip(start, /\w/, 64);
    const quote = start > source.position && source.seen(keyEnd) === '=' ? yield* source.at(keyEnd + 1) : '';
    if (!/["']/.test(quote)) {
      if (fields.size === 0) return undefined;
      if (!(yield* source.has(start, '/>')) && !(yield* source.has(start, '></'))) yield* source.fail(start);
      source.position = start + (source.seen(start) === '/' ? 2 : 1);
      return Object.fromEntries(fields);
    }
    const end = yield* source.skip(keyEnd + 2, quote === '"' ? /[^"]/ : /[^']/);
    if (source.seen(end) === '') yield* source.fail(end);
    fields.set(source.slice(start, keyEnd), source.slice(keyEnd + 2, end));
    source.position = end + 1;
  }
}

function* readKey(source: Source, tag: ArgumentTag): ParseStep<string> {
  const end = yield* source.skip(source.position, /[^<>]/, 200);
  const key = /[\w.-]+/.exec(source.slice(source.position, end))?.[0];
  const isEnded = yield* source.has(end, tag.keyEnd);
  source.position = isEnded ? end + tag.keyEnd.length : end;
  // One of the two tags between a key and its value may be missing.
  const start = tag.valueStart ? yield* source.skip(source.position, SPACE) : end;
  if (tag.valueStart && (yield* source.has(start, tag.valueStart))) source.position = start + tag.valueStart.length;
  return key === undefined || source.position === end ? yield* source.fail(end) : key;
}

interface End {
  end: number;
  /** Where reading goes on. */
  resume: number;
}

/** A value may hold tags itself, and may lack its `endTag`. This leaves the position after that tag, if it is there. */
function* findValueEnd(source: Source, vocabulary: Vocabulary, key: string, endTag: string): ParseStep<number> {
  const isCommand = COMMAND_KEYS.includes(key);
  const start = source.position;
  const shell = new ShellState();
  /** The first tag that could be the end. It is believed only if no better one comes. */
  let fallback: End | undefined;
  let isInNextCall = false;
  /** A file's text may speak of such tags, but a short value does not. */
  let isShort = true;
  for (let index = start; ; index++) {
    const character = yield* source.at(index);
    let isOver = character === '';
    isShort &&= character !== '\n' || index === start;
    // A file's text may hold any tag, so only the model's own stop shows that no better end was coming.
    const isSettled = isOver && fallback && (source.stopped || isCommand || isOneLine(source, start, fallback.end));
    if (isOver && !isSettled) return yield* source.fail(index);
    if (character === '<' && !shell.inHeredoc) {
      const startsLine = source.seen(index - 1) === '\n';
      if (yield* source.has(index, endTag)) {
        const resume = index + endTag.length;
        if (yield* endsValue(source, vocabulary, resume, shell.isOpen && !startsLine)) {
          source.position = resume;
          return index;
        }
        if (!shell.isOpen) fallback ??= { end: index, resume };
      } else if (!shell.isOpen) {
        const boundary = (yield* vocabulary.boundaries.match(source, index))?.meaning;
        const { meaning: tag, end: tagEnd = index } = (yield* vocabulary.argumentTags.match(source, index)) ?? {};
        const isOfThisFormat = typeof tag === 'object' && tag.end === endTag.replace(/\w+:/, '*:');
        const isNextArgument =
          isOfThisFormat &&
          (startsLine ||
            isCommand ||
            (isShort && tag === KEY_THEN_VALUE && (yield* isKeyAt(source, vocabulary, tagEnd))));
        if (isNextArgument || (boundary === 'closer' && (yield* isCallTag(source, index)))) {
          fallback ??= { end: index, resume: index };
        }
        fallback ??= yield* wrongEndAt(source, vocabulary, index, key);
        isInNextCall ||= fallback !== undefined && boundary === 'opener';
        isOver = isNextArgument || (isInNextCall && (isCommand || tag !== undefined));
      }
    }
    if (isOver && fallback) {
      source.position = fallback.resume;
      return fallback.end;
    }
    if (isCommand) shell.push(character);
  }
}

function* isKeyAt(source: Source, vocabulary: Vocabulary, from: number): ParseStep<boolean> {
  return vocabulary.knowsKey(source.slice(from, yield* source.skip(from, /\w/, MAX_KEY)));
}

function isOneLine(source: Source, from: number, to: number): boolean {
  return !source.slice(from, to).trim().includes('\n');
}

/** Models also end `<parameter=path>` with `</path>`, or with the end tag of another format. */
function* wrongEndAt(source: Source, vocabulary: Vocabulary, end: number, key: string): ParseStep<End | undefined> {
  for (const tag of [`</${key}>`, ...ARGUMENT_TAGS.map((other) => other.end)]) {
    const resume = end + tag.length;
    if ((yield* source.has(end, tag)) && (yield* endsValue(source, vocabulary, resume, false))) return { end, resume };
  }
  return undefined;
}

/** Of the closers, only these stand in for a missing end tag: the likes of `</search>` are also HTML. */
function* isCallTag(source: Source, index: number): ParseStep<boolean> {
  const end = yield* source.skip(index + 1, /[^<>]/, 30);
  return /^<\/(.{0,13}(function|tool_call|invoke)|user$)/.test(source.slice(index, end));
}

/** Whether the call goes on as it should after a value's end tag. Inside a command's quotes, it takes more. */
function* endsValue(source: Source, vocabulary: Vocabulary, from: number, isQuoted: boolean): ParseStep<boolean> {
  let next = yield* source.skip(from, SPACE);
  if (yield* argumentTagAt(source, vocabulary, next)) return !isQuoted || next > from;
  if (source.seen(next) === '') return !isQuoted;
  const boundary = yield* vocabulary.boundaries.match(source, next);
  if (!boundary || !isQuoted) return boundary !== undefined;
  next = yield* source.skip(from, BLANK);
  return source.seen(next) === '\n';
}

/** Reads one argument written as plain text, as after `Action Input:`. */
export function* readLineArgument(source: Source, vocabulary: Vocabulary): ParseStep<string> {
  const start = yield* source.skip(source.position, SPACE);
  if (yield* STEPS.match(source, start)) return yield* source.fail(start);
  const shell = new ShellState();
  let index = start;
  for (; ; index++) {
    const character = yield* source.at(index);
    const goesOn = /(\\|\||&&)$/.test(shell.word);
    if (character === '' && (!source.stopped || shell.isOpen || goesOn)) return yield* source.fail(index);
    if (character === '') break;
    if (character === '<' && !shell.isOpen && (yield* vocabulary.boundaries.match(source, index))) break;
    shell.push(character);
    if (character !== '\n' || shell.isOpen || goesOn) continue;
    const next = yield* source.skip(index, SPACE);
    if ((yield* STEPS.match(source, next)) || (yield* vocabulary.boundaries.match(source, next))) break;
    // A line directly below may be more of the command or a remark, and nothing tells which.
    const isApart = source.seen(next) === '' ? source.stopped : /\n.*\n/s.test(source.slice(index, next));
    if (!isApart) return yield* source.fail(next);
    break;
  }
  source.position = index;
  const text = source.slice(start, index).trimEnd();
  if (text.startsWith('```')) return yield* source.fail(index);
  return /^(?:"([^"\\]*)"|'([^']*)'|`([^`]*)`)$/.exec(text)?.slice(1).join('') ?? text;
}

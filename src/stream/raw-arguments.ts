import { ARGUMENT_ALIASES } from './aliases.js';
import type { ArgumentTag } from './formats.js';
import type { Fields } from './json-value.js';
import { ShellState } from './shell-state.js';
import { BLANK, type Reading, type Source, SPACE } from './source.js';
import { STEPS, type Vocabulary } from './vocabulary.js';

const COMMAND_KEYS = ['command', ...(ARGUMENT_ALIASES.command ?? [])];

/** Reads arguments written as tags. Their values are raw text, less one newline at each end. */
export function* readTaggedArguments(source: Source, vocabulary: Vocabulary): Reading<Fields> {
  const fields = new Map<string, string>();
  for (;;) {
    const start = yield* source.skip(source.position, SPACE);
    const found = yield* vocabulary.argumentTags.match(source, start);
    if (!found) {
      const isCut = source.seen(start) === '' && !source.stopped;
      return isCut ? yield* source.fail(start) : Object.fromEntries(fields);
    }
    source.position = found.end;
    const tag = found.meaning === 'element' ? undefined : found.meaning;
    const key = tag ? yield* readKey(source, tag) : source.slice(start + 1, found.end - 1);
    const valueStart = source.position;
    const valueEnd = yield* findValueEnd(source, vocabulary, tag?.end ?? `</${key}>`, COMMAND_KEYS.includes(key));
    const value = source.slice(valueStart, valueEnd).replace(/^\r?\n|\r?\n$/g, '');
    if ((fields.get(key) ?? value) !== value) yield* source.fail(source.position);
    fields.set(key, value);
  }
}

function* readKey(source: Source, tag: ArgumentTag): Reading<string> {
  const end = yield* source.skip(source.position, /[^<>]/, 200);
  const key = /[\w.-]+/.exec(source.slice(source.position, end))?.[0];
  if (key === undefined || !(yield* source.has(end, tag.keyEnd))) return yield* source.fail(end);
  source.position = end + tag.keyEnd.length;
  if (tag.valueStart) {
    const start = yield* source.skip(source.position, SPACE);
    if (!(yield* source.has(start, tag.valueStart))) return yield* source.fail(start);
    source.position = start + tag.valueStart.length;
  }
  return key;
}

/** A value may hold tags itself, and may lack its `endTag`. This leaves the position after that tag, if it is there. */
function* findValueEnd(source: Source, vocabulary: Vocabulary, endTag: string, isCommand: boolean): Reading<number> {
  const shell = new ShellState();
  /** The first tag that could be the end. It is believed only if no better one comes. */
  let fallback: { end: number; resume: number } | undefined;
  for (let index = source.position; ; index++) {
    const character = yield* source.at(index);
    let isOver = character === '';
    if (isOver && !(fallback && source.stopped)) return yield* source.fail(index);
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
        const tag = (yield* vocabulary.argumentTags.match(source, index))?.meaning;
        const isNextArgument = typeof tag === 'object' && tag.end === endTag && (startsLine || isCommand);
        if (isNextArgument || (boundary === 'closer' && isCallTag(source, index))) {
          fallback ??= { end: index, resume: index };
        }
        isOver = isNextArgument || boundary === 'opener';
      }
    }
    if (isOver && fallback) {
      source.position = fallback.resume;
      return fallback.end;
    }
    if (isCommand) shell.push(character);
  }
}

/** Of the closers, only these stand in for a missing end tag: the likes of `</search>` are also HTML. */
function isCallTag(source: Source, index: number): boolean {
  return /^<\/.{0,8}(function|tool_call|invoke)/.test(source.slice(index, index + 20));
}

/** Whether the call goes on as it should after a value's end tag. Inside a command's quotes, it takes more. */
function* endsValue(source: Source, vocabulary: Vocabulary, from: number, isQuoted: boolean): Reading<boolean> {
  let next = yield* source.skip(from, SPACE);
  if (yield* vocabulary.argumentTags.match(source, next)) return !isQuoted || next > from;
  if (source.seen(next) === '') return !isQuoted;
  const boundary = yield* vocabulary.boundaries.match(source, next);
  if (!boundary || !isQuoted) return boundary !== undefined;
  next = yield* source.skip(from, BLANK);
  return source.seen(next) === '\n';
}

/** Reads one argument written as plain text, as after `Action Input:`. */
export function* readLineArgument(source: Source, vocabulary: Vocabulary): Reading<string> {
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

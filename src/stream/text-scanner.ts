import type { ReplyPiece } from '../core/model.js';
import { type Attempt, attemptCall } from './call-attempt.js';
import type { CheckedCall } from './call-check.js';
import { CallLog } from './call-log.js';
import { fenceAt } from './call-reader.js';
import { CALL_FENCES, DATA_FENCES, OPENING_FENCE, THINKING } from './formats.js';
import { BLANK, type ParseStep, Source, SPACE } from './source.js';
import type { Sign, Vocabulary } from './vocabulary.js';

const WORD = /[\p{L}\d_]/u;

/** Splits one channel of a reply into prose, thinking and calls. Only text that may be markup is held back. */
export class TextScanner {
  readonly callLog = new CallLog();
  readonly #source = new Source();
  readonly #vocabulary: Vocabulary;
  readonly #channel: ReplyPiece['type'];
  readonly #run = this.#scan();
  #mode: ReplyPiece['type'];
  #pieces: ReplyPiece[] = [];
  /** The text between these two is prose that has not been handed out. */
  #shownTo = 0;
  #at = 0;
  #startsLine = true;
  #lastShown = { text: '\n', thinking: '\n' };
  /** No call starts before this index: an attempt has read that far, and to read it again would be quadratic. */
  #proseUntil = 0;
  /** How deep the prose is inside JSON that is data. */
  #dataDepth = 0;
  #mayReread = true;
  #isInventing = false;

  constructor(vocabulary: Vocabulary, channel: ReplyPiece['type']) {
    this.#vocabulary = vocabulary;
    this.#channel = channel;
    this.#mode = channel;
  }

  /** Prose or a made-up result follows the last call, and nothing that is held back may become another. */
  get isPastCalls(): boolean {
    return this.#isInventing || (this.callLog.isLastFollowed && this.#source.seen(this.#at) === '');
  }

  feed(text: string): void {
    this.#source.append(text);
    this.#run.next();
  }

  end(ending: 'stop' | 'cut'): void {
    this.#source.end(ending);
    this.#run.next();
  }

  /** What has become certain since the last call. */
  take(): ReplyPiece[] {
    this.#flush();
    return this.#pieces.splice(0);
  }

  *#scan(): ParseStep<void> {
    const source = this.#source;
    for (;;) {
      const character = source.seen(this.#at) || (yield* source.at(this.#at));
      if (character === '') return;
      if (this.#at < this.#proseUntil) this.#show(this.#at + 1);
      else if (character === '`' || (character === '~' && this.#startsLine)) yield* this.#scanCode();
      else if (!this.#vocabulary.signs.mayStartWith(character) || !(yield* this.#scanSign())) this.#show(this.#at + 1);
    }
  }

  /** Tells whether it moved on. */
  *#scanSign(): ParseStep<boolean> {
    const source = this.#source;
    const start = this.#at;
    // Only Latin letters continue a word here: other scripts put no space before a name.
    if (/\w/.test(source.seen(start)) && !this.#startsLine && /\w/.test(source.seen(start - 1))) return false;
    if (this.#dataDepth > 0 && !(this.#startsLine && source.seen(start) === '<')) return false;
    const sign = yield* this.#vocabulary.signs.match(source, start);
    if ((!sign || sign.meaning === 'json') && (yield* this.#hideCutMarker())) return true;
    if (!sign) return false;
    const { meaning, end } = sign;
    const followsSentence = /[.!?] .$|[.!?:]<$/.test(source.slice(start - 2, start + 1));
    if (meaning === 'label' && !this.#startsLine && !followsSentence) return false;
    if ((meaning === 'name' || meaning === 'json') && this.#isExample(meaning)) return false;
    if (meaning === 'hint' && /[\s.]/.test(yield* source.at(end))) return false;
    if (['opener', 'hint', 'label', 'name', 'json'].includes(meaning)) return yield* this.#scanCall(end);
    return !(yield* this.#isMention(end)) && (yield* this.#scanToken(meaning, end));
  }

  *#scanCall(signEnd: number): ParseStep<boolean> {
    const source = this.#source;
    const start = this.#at;
    const place = { start, signEnd, startsLine: this.#startsLine, startsReply: !this.callLog.hasAnswer };
    const attempt = yield* attemptCall(source, this.#vocabulary, place);
    const end = this.#endOfThinkingIn(attempt) ?? attempt.end;
    const isFence = /[`~]/.test(source.seen(start));
    if (attempt.isMarkup) yield* this.#hide(end);
    else if (isFence) this.#proseUntil = end;
    else yield* this.#showData(end);
    this.#record(attempt.findings, start);
    return this.#at > start;
  }

  /** A call sketched in thinking may never close its string, and must not swallow the answer. */
  #endOfThinkingIn({ findings, end }: Attempt): number | undefined {
    if (this.#mode === this.#channel || !this.#mayReread || findings.some((found) => 'call' in found)) return undefined;
    const text = this.#source.slice(this.#at, end);
    const offset = Math.max(...THINKING.closers.map((closer) => text.indexOf(closer)));
    if (offset < 0) return undefined;
    this.#mayReread = false;
    findings.length = 0;
    return this.#at + offset;
  }

  /** Shows what proved to be no call. If that is JSON, what is nested further on in it is data as well. */
  *#showData(end: number): ParseStep<void> {
    const source = this.#source;
    if (end === this.#at) return;
    const isJson = /^[[\s]*\{\s*\\?"/.test(source.slice(this.#at, end) + (yield* source.at(end)));
    if (isJson) {
      this.#show(this.#at + 1);
      this.#dataDepth = 1;
    }
    this.#show(end);
  }

  *#scanToken(meaning: Sign, end: number): ParseStep<boolean> {
    const isSpecial = /[|｜]|tool_/i.test(this.#source.slice(this.#at, end));
    const followsCall = this.callLog.hasFindings && this.#mode === 'text';
    if (meaning === 'closer' && !isSpecial && !followsCall) return false;
    if (meaning === 'result' && !(followsCall && (isSpecial || this.#startsLine))) {
      if (!/[|｜]/.test(this.#source.slice(this.#at, end))) return false;
    } else if (meaning === 'result') {
      this.#isInventing = true;
      yield* this.#hide(yield* this.#endOfInvention(end));
      this.#isInventing = false;
      return true;
    }
    this.#flush();
    // Some templates write the opener into the prompt, so that only the closer shows what came before.
    if (meaning === 'unthink' && this.#mode === 'text') this.callLog.wasAllThinking();
    if (meaning === 'think') this.#mode = 'thinking';
    else if (meaning === 'unthink' || meaning === 'token') this.#mode = this.#channel;
    yield* this.#hide(end);
    return true;
  }

  /** Whatever follows a made-up result rests on it, unless all of it proves to be thinking. */
  *#endOfInvention(from: number): ParseStep<number> {
    let index = from;
    for (; (yield* this.#source.at(index)) !== ''; index++) {
      if (/[<[]/.test(this.#source.seen(index)) && (yield* this.#signAt(index)) === 'unthink') break;
    }
    return index;
  }

  *#signAt(index: number): ParseStep<Sign | undefined> {
    return (yield* this.#vocabulary.signs.match(this.#source, index))?.meaning;
  }

  /** Markdown's quotations and indented code. Models do indent JSON that they mean. */
  #isExample(meaning: 'name' | 'json'): boolean {
    const before = this.#source.slice(this.#at - 5, this.#at);
    return this.callLog.hasAnswer && (before.endsWith('\n> ') || (meaning === 'name' && before === '\n    '));
  }

  /** Whether a marker stands in a sentence like any other word. */
  *#isMention(end: number): ParseStep<boolean> {
    const source = this.#source;
    const [twoBack, previous] = [source.seen(this.#at - 2), source.seen(this.#at - 1)];
    if (this.#startsLine) return false;
    if (/["']/.test(previous)) return (yield* source.at(end)) === previous;
    if (previous !== ' ' || !WORD.test(twoBack)) return false;
    const next = yield* source.at(end);
    return /[.,;)]/.test(next) || (next === ' ' && /[a-z]/.test(yield* source.at(end + 1)));
  }

  *#hideCutMarker(): ParseStep<boolean> {
    const source = this.#source;
    if (!/[<[]/.test(source.seen(this.#at))) return false;
    const end = yield* this.#vocabulary.signs.endInside(source, this.#at);
    if (end === undefined || end - this.#at < 3 || source.stopped) return false;
    yield* this.#hide(end);
    return true;
  }

  *#scanCode(): ParseStep<void> {
    const source = this.#source;
    const startsLine = this.#startsLine;
    const { marks, label, end } = yield* fenceAt(source, this.#at);
    if (marks.length >= 3) {
      const isOpening = label === OPENING_FENCE && !this.callLog.hasAnswer;
      if ((yield* this.#signAt(this.#at)) === 'result' && (yield* this.#scanToken('result', end))) return;
      if ((CALL_FENCES.has(label) || DATA_FENCES.has(label) || isOpening) && (yield* this.#scanCall(end))) return;
    }
    this.#show(this.#at + marks.length);
    if (marks.length < 3 && marks[0] === '~') return;
    const isUnclosed = marks[0] === '~' || !(yield* this.#showInlineCode(marks));
    const endsLine = marks.length >= 3 && label !== '' && /\s/.test(source.seen(end));
    if (isUnclosed && marks.length >= 3 && (startsLine || endsLine)) yield* this.#showFence(marks);
  }

  /** Shows a span up to its closing `marks`, and tells whether it had them. A lone backtick hides no call. */
  *#showInlineCode(marks: string): ParseStep<boolean> {
    const source = this.#source;
    let isHolding = false;
    for (let index = this.#at; ; ) {
      const character = yield* source.at(index);
      if (character === '' || character === '\n') {
        // Any backtick further on in this line would search the same text again.
        if (isHolding && source.slice(this.#at, index).includes('`'.repeat(marks.length + 1))) this.#show(index);
        return false;
      }
      isHolding ||= /[<[]/.test(character) && /opener|unthink/.test((yield* this.#signAt(index)) ?? '');
      const next = character === '`' ? yield* source.skip(index, /`/) : index + 1;
      const closes = character === '`' && next - index === marks.length;
      if (closes || !isHolding) this.#show(next);
      if (closes) return true;
      index = next;
    }
  }

  *#showFence(marks: string): ParseStep<void> {
    const source = this.#source;
    const mark = marks[0] === '~' ? /~/ : /`/;
    for (;;) {
      const character = source.seen(this.#at) || (yield* source.at(this.#at));
      if (character === '') return;
      const mayEndThinking = this.#mode !== this.#channel && /[<[]/.test(character);
      if (mayEndThinking && (yield* this.#signAt(this.#at)) === 'unthink') return;
      const mayClose = this.#startsLine && mark.test(character);
      const start = this.#at;
      this.#show(mayClose ? yield* source.skip(start, mark) : start + 1);
      if (!mayClose || this.#at - start < marks.length) continue;
      if (!WORD.test(yield* source.at(yield* source.skip(this.#at, BLANK)))) return;
    }
  }

  #record(findings: CheckedCall[], offset: number): void {
    for (const finding of findings) this.callLog.add({ finding, offset }, this.#mode);
  }

  #show(end: number): void {
    for (; this.#at < end; this.#at++) {
      const character = this.#source.seen(this.#at);
      if (character === '\n') {
        if (this.#startsLine) this.#dataDepth = 0;
        this.#startsLine = true;
      } else if (!SPACE.test(character)) {
        this.#startsLine = false;
        this.callLog.sawProse(this.#mode);
        if (this.#dataDepth > 0) this.#dataDepth += Number('{['.includes(character)) - Number('}]'.includes(character));
      }
    }
  }

  /** Drops markup, and the blank lines that it would leave behind. */
  *#hide(end: number): ParseStep<void> {
    this.#flush();
    const next = this.#lastShown[this.#mode] === '\n' ? yield* this.#source.skip(end, SPACE) : end;
    this.#at = this.#shownTo = next;
    this.#startsLine = true;
    this.#dataDepth = 0;
  }

  #flush(): void {
    if (this.#shownTo === this.#at) return;
    const text = this.#source.slice(this.#shownTo, this.#at);
    this.#pieces.push({ type: this.#mode, text });
    this.#lastShown[this.#mode] = text.slice(-1);
    this.#shownTo = this.#at;
  }
}

import type { RequestedCall, ToolSpec } from '../core/messages.js';
import type { CallProblem, ReplyPiece } from '../core/model.js';
import { type CheckedCall, CUT, checkCall, checkRawCall } from './call-check.js';
import type { LoggedCall } from './call-log.js';
import type { Draft } from './envelope.js';
import { isFields } from './json-value.js';
import { MAX_REPLY_CHARACTERS, sizeOf, tooLong } from './limits.js';
import { TextScanner } from './text-scanner.js';
import { type Vocabulary, vocabularyFor } from './vocabulary.js';

export interface ReplyDelta {
  text?: string;
  thinking?: string;
  calls?: { name: unknown; args: unknown }[];
}

export interface ParserOptions {
  /** False gives the raw baseline: native calls only, unrepaired, and the text untouched. */
  recover?: boolean;
}

export interface ReplyOutcome {
  pieces: ReplyPiece[];
  calls: RequestedCall[];
  problems: CallProblem[];
}

/**
 * Turns one reply of any vendor into prose, thinking and checked calls. Past a limit of size or nesting, `feed` or
 * `finish` throws a `Failure`; `finish('broken')` then still gives the prose that was held back.
 */
export class ReplyParser {
  readonly #vocabulary: Vocabulary;
  readonly #recovers: boolean;
  readonly #text: TextScanner;
  readonly #thinking: TextScanner;
  readonly #native: { draft: Draft; offset: number }[] = [];
  #endsInNativeCall = false;
  #textLength = 0;
  #size = 0;

  constructor(tools: readonly ToolSpec[], { recover = true }: ParserOptions = {}) {
    this.#vocabulary = vocabularyFor(tools);
    this.#recovers = recover;
    this.#text = new TextScanner(this.#vocabulary, 'text');
    this.#thinking = new TextScanner(this.#vocabulary, 'thinking');
  }

  get isPastCalls(): boolean {
    return this.#text.isPastCalls;
  }

  feed({ text = '', thinking = '', calls = [] }: ReplyDelta): ReplyPiece[] {
    this.#size += text.length + thinking.length + (calls.length > 0 ? sizeOf(calls) : 0);
    if (this.#size > MAX_REPLY_CHARACTERS) throw tooLong();
    this.#textLength += text.length;
    for (const { name, args } of calls) this.#native.push({ draft: { name, args }, offset: this.#textLength });
    this.#endsInNativeCall = calls.length > 0 || (this.#endsInNativeCall && text.trim() === '');
    if (!this.#recovers) {
      const pieces: ReplyPiece[] = [
        { type: 'thinking', text: thinking },
        { type: 'text', text },
      ];
      return pieces.filter((piece) => piece.text !== '');
    }
    if (thinking) this.#thinking.feed(thinking);
    if (text) this.#text.feed(text);
    return this.#takePieces();
  }

  /** `broken` is a stream that failed: it releases no call. */
  finish(reason: 'stop' | 'length' | 'broken'): ReplyOutcome {
    for (const scanner of [this.#thinking, this.#text]) scanner.end(reason === 'stop' ? 'stop' : 'cut');
    const findings = reason === 'broken' ? [] : this.#findings(reason);
    const problems = findings.flatMap((finding) => ('problem' in finding ? [finding.problem] : []));
    return {
      pieces: this.#takePieces(),
      calls: findings.flatMap((finding) => ('call' in finding ? [finding.call] : [])),
      problems: [...new Map(problems.map((problem) => [problem.message, problem])).values()],
    };
  }

  #takePieces(): ReplyPiece[] {
    return [...this.#thinking.take(), ...this.#text.take()];
  }

  #findings(reason: 'stop' | 'length'): CheckedCall[] {
    const native = this.#native.map(({ draft, offset }, index) => {
      // Some of Ollama's parsers complete a call that was cut, so that it looks whole.
      const isCut = reason === 'length' && this.#endsInNativeCall && index === this.#native.length - 1;
      return { offset, finding: isCut ? CUT : this.#check(draft) };
    });
    if (!this.#recovers) return native.map((entry) => entry.finding);
    const { answered, callsInThinking, hasAnswer } = this.#text.callLog;
    if (native.length > 0 || reason === 'length') return withoutRepeats(native, answered);
    const isSilent = !hasAnswer && answered.length + callsInThinking.length === 0;
    return withoutRepeats([], isSilent ? this.#thinking.callLog.callsInThinking : [...answered, ...callsInThinking]);
  }

  #check(draft: Draft): CheckedCall {
    return this.#recovers ? checkCall(draft, this.#vocabulary) : checkRawCall(draft, this.#vocabulary.tools);
  }
}

/** Both kinds in the order written, less each call that echoes one of the other kind or repeats the one before. */
function withoutRepeats(native: LoggedCall[], written: LoggedCall[]): CheckedCall[] {
  const entries = [
    ...native.map((entry) => ({ ...entry, isNative: true })),
    ...written.map((entry) => ({ ...entry, isNative: false })),
  ].sort((a, b) => a.offset - b.offset);
  const firstCameNative = new Map<string, boolean>();
  let previous: string | undefined;
  return entries.flatMap(({ finding, isNative }): CheckedCall[] => {
    if (!('call' in finding)) return [finding];
    const identity = identityOf(finding.call);
    if (identity === previous || firstCameNative.get(identity) === !isNative) return [];
    firstCameNative.set(identity, isNative);
    previous = identity;
    return [finding];
  });
}

/** The order of keys, and the reason given for a command, do not make a call a different one. */
function identityOf({ name, args }: RequestedCall): string {
  const essence = 'command' in args ? { ...args, reason: undefined } : args;
  return JSON.stringify([name, essence], (_key, value) =>
    isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}

import { Failure } from '../core/failure.js';
import type { ToolSpec } from '../core/messages.js';
import type { CallProblem, ReplyEnd, ReplyPiece, Usage } from '../core/model.js';
import type { EchoWatch } from './echo.js';
import { type Fields, isFields, parseJson } from './json-value.js';
import { MAX_LINE_CHARACTERS, MAX_REPLY_CHARACTERS, tooLong } from './limits.js';
import { RepetitionWatch } from './repetition.js';
import { type ParserOptions, type ReplyDelta, ReplyParser } from './reply-parser.js';

/** Ollama passes on the words of its tool parsers, and of Go's JSON and XML decoders beneath them. */
const TOOL_PARSER_ERRORS = [
  /\b(pars(e|ing)|invalid|malformed|incomplete|unterminated)\b.{0,40}\b(tool|function)[ _-]?(call|arg)/i,
  /\b(tool|function)[ _-]?call.{0,40}\bpars(e|er|ing)\b/i,
  /XML syntax error|expected element type/,
  /unexpected end of JSON input|invalid character '.{1,6}' (in|after|looking for) /,
];

const ECHO: CallProblem = { kind: 'echo', message: 'The reply only repeated the instructions.' };

/** What the server has passed on of a reply, as it was written. */
export interface Arrived {
  text: string;
  thinking: string;
  /** The lines that held any of it. */
  pieces: number;
  /** Every token that the model wrote, if the request asked for `logprobs`. */
  tokens: string;
}

export interface ReadingOptions extends ParserOptions {
  echoes?: EchoWatch;
  /** Is filled in as the reply is read. */
  arrived?: Arrived;
  /** A reply that goes on talking after its calls is ended. */
  endsAfterCall?: boolean;
}

/** Whether an error text from Ollama means that its own parser rejected a call that the model wrote. */
export function isToolParserError(message: string): boolean {
  return TOOL_PARSER_ERRORS.some((pattern) => pattern.test(message));
}

/**
 * Reads the body of a streamed `/api/chat` reply. It ends with one `end` event, or yields the prose that it held back
 * and throws: a `Failure`, or whatever the body threw.
 */
export async function* readOllamaReply(
  body: AsyncIterable<Uint8Array | string>,
  tools: readonly ToolSpec[],
  options?: ReadingOptions,
): AsyncGenerator<ReplyPiece | ReplyEnd> {
  const reply = new OllamaReply(tools, options);
  try {
    for await (const chunk of body) {
      yield* reply.push(chunk);
      if (reply.done) return;
    }
    yield* reply.close();
  } catch (error) {
    yield* reply.abandon();
    throw error;
  }
}

const SHORT_LINE = 2000;
/** In this time a quick model finishes, with any further call and its counts. */
const AFTER_CALL_MS = 1000;

type ReplyEvents = Generator<ReplyPiece | ReplyEnd, void>;

/** One reply in Ollama's wire format. `push` and `close` throw a `Failure`, after which `abandon` gives the rest. */
export class OllamaReply {
  readonly #parser: ReplyParser;
  readonly #decoder = new TextDecoder();
  readonly #repetition = new RepetitionWatch();
  readonly #options: ReadingOptions;
  #line = '';
  #lastPartLength = 0;
  #pastCallsAt: number | undefined;
  done = false;

  constructor(tools: readonly ToolSpec[], options: ReadingOptions = {}) {
    this.#options = options;
    this.#parser = new ReplyParser(tools, options);
  }

  /** Takes a part of the body, split anywhere, or one line that is already parsed. */
  *push(chunk: unknown): ReplyEvents {
    if (typeof chunk === 'string') yield* this.#readText(chunk);
    else if (chunk instanceof Uint8Array) yield* this.#readText(this.#decoder.decode(chunk, { stream: true }));
    else yield* this.#readLine(chunk);
  }

  /** Reads the last line now if it is whole, although no newline has ended it. */
  *flush(): ReplyEvents {
    // Trying a long line again after each small chunk would be quadratic.
    if (this.#line.length <= SHORT_LINE + this.#lastPartLength) yield* this.#readIfWhole();
  }

  *close(): ReplyEvents {
    yield* this.#readIfWhole();
    if (this.done) return;
    throw new Failure(
      'reply_cut',
      'The reply from Ollama stopped before its end. Ask again; if it repeats, restart Ollama with `ollama serve`.',
    );
  }

  abandon(): ReplyPiece[] {
    if (this.done) return [];
    this.done = true;
    return this.#parser.finish('broken').pieces;
  }

  *#readIfWhole(): ReplyEvents {
    if (this.#line.trimEnd().endsWith('}') && parseJson(this.#line) !== undefined) yield* this.#readText('\n');
  }

  *#readText(text: string): ReplyEvents {
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) {
        const line = this.#line.trim();
        this.#line = '';
        if (line !== '') yield* this.#readLine(parseJson(line));
      }
      if (this.done) return;
      this.#line += part;
      this.#lastPartLength = part.length;
      if (this.#line.length > MAX_LINE_CHARACTERS) throw tooLong();
    }
  }

  *#readLine(line: unknown): ReplyEvents {
    if (this.done) return;
    if (!isFields(line)) {
      throw new Failure(
        'reply_cut',
        'The reply from Ollama held a broken line, so it is not whole. Ask again; if it repeats, check that ' +
          'OLLAMA_HOST names an Ollama server and restart it with `ollama serve`.',
      );
    }
    if (line.error) throw failureOf(line.error);
    const delta = deltaOf(isFields(line.message) ? line.message : {});
    const { echoes, arrived } = this.#options;
    if (echoes?.isEchoingAfter(delta.text ?? '')) {
      this.done = true;
      return yield { type: 'end', reason: 'stop', calls: [], problems: [ECHO] };
    }
    yield* this.#parser.feed(delta);
    if (arrived) noteArrival(arrived, delta, line);
    const written = `${delta.thinking}${delta.text}`;
    const isLooping = line.done !== true && this.#repetition.isLoopingAfter(written, performance.now());
    if (line.done !== true && !isLooping && !this.#hasTalkedOn()) return;
    const reason = isLooping || line.done_reason === 'length' ? 'length' : 'stop';
    const { pieces, calls, problems } = this.#parser.finish(reason);
    this.done = true;
    yield* pieces;
    yield { type: 'end', reason, calls, problems, ...usageOf(line) };
  }

  #hasTalkedOn(): boolean {
    if (!this.#options.endsAfterCall || !this.#parser.isPastCalls) return false;
    this.#pastCallsAt ??= performance.now();
    return performance.now() - this.#pastCallsAt >= AFTER_CALL_MS;
  }
}

function deltaOf({ content, thinking, tool_calls: calls }: Fields): ReplyDelta {
  return {
    text: typeof content === 'string' ? content : '',
    thinking: typeof thinking === 'string' ? thinking : '',
    calls: (Array.isArray(calls) ? calls : []).map((call) => {
      const { name, arguments: args } = call?.function ?? call ?? {};
      return { name, args };
    }),
  };
}

function noteArrival(arrived: Arrived, { text = '', thinking = '' }: ReplyDelta, { logprobs }: Fields): void {
  arrived.text += text;
  arrived.thinking += thinking;
  if (text || thinking) arrived.pieces++;
  if (!Array.isArray(logprobs)) return;
  arrived.tokens += logprobs.map((entry) => (typeof entry?.token === 'string' ? entry.token : '')).join('');
  if (arrived.tokens.length > MAX_REPLY_CHARACTERS) throw tooLong();
}

function usageOf(line: Fields): { usage?: Usage } {
  const number = (key: string): number | undefined => (typeof line[key] === 'number' ? line[key] : undefined);
  const [prompt, reply] = [number('prompt_eval_count'), number('eval_count')];
  if (prompt === undefined && reply === undefined) return {};
  const usage: Usage = { promptTokens: prompt ?? 0, replyTokens: reply ?? 0 };
  const [readingNs, writingNs] = [number('prompt_eval_duration'), number('eval_duration')];
  if (readingNs !== undefined) usage.readingMs = readingNs / 1e6;
  if (writingNs !== undefined) usage.writingMs = writingNs / 1e6;
  return { usage };
}

function failureOf(error: unknown): Failure {
  const words = isFields(error) ? error.message : error;
  const text = typeof words === 'string' ? words : 'no reason given';
  // Its own words are left out here: they quote the broken call.
  if (isToolParserError(text)) {
    const message = 'Ollama could not read the tool call that the model wrote. Ask again, or try another model.';
    return new Failure('call_unreadable', message, { cause: text });
  }
  const cause = text
    .slice(0, 300)
    .replace(/\s+/g, ' ')
    .replace(/[. ]+$/, '');
  return new Failure(
    'failed',
    `Ollama failed during the reply: ${cause}. Ask again; if it repeats, restart Ollama with \`ollama serve\` or try a smaller model.`,
  );
}

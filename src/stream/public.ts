import { Failure, messageOf } from '../core/failure.js';
import type { RequestedCall, ToolSpec } from '../core/messages.js';
import type { ReplyEnd, ReplyPiece } from '../core/model.js';
import { FIXED_TOOLS } from './fixed-tools.js';
import { isFields } from './json-value.js';
import { OllamaReply } from './ollama-stream.js';

/** Bytes or text of the HTTP body, split anywhere; or one parsed line; or only the `message` of one. */
export type OllamaChunk = Uint8Array | string | object;

type Chunks = Iterable<OllamaChunk> | AsyncIterable<OllamaChunk>;
type OfferedTool = Omit<ToolSpec, 'description'> & { description?: string };

export interface StreamOptions {
  /** Plain, or wrapped as in a request to Ollama. The default is panemate's own tools. */
  tools?: readonly (OfferedTool | { type?: string; function: OfferedTool })[];
  onText?: (text: string) => void;
  onThinking?: (text: string) => void;
}

export interface ParsedReply {
  /** The answer, without thinking or the markup of calls. */
  fullResponse: string;
  thinking: string;
  /** Empty until the done line. */
  toolCalls: RequestedCall[];
  /** Faults of the stream, and what was meant as a call but cannot be one. */
  errors: string[];
}

type ReplyState = StreamOptions & ParsedReply & { done: boolean };

/** Reads one streamed reply of Ollama's `/api/chat`. It never rejects: faults are in `errors`. */
export async function parseOllamaStream(
  source: Chunks | Uint8Array | { body: Chunks | null },
  options: StreamOptions | StreamOptions['tools'] = {},
): Promise<ParsedReply> {
  const state: StreamOptions = Array.isArray(options) ? { tools: options } : { ...(options as StreamOptions) };
  const reading = readingOf(state);
  try {
    for await (const chunk of chunksOf(source)) {
      if (processOllamaChunk(chunk, state).done) break;
    }
    reading.take((reply) => reply.close());
  } catch (error) {
    reading.fail(error);
  }
  const { fullResponse, thinking, toolCalls, errors } = reading.state;
  return { fullResponse, thinking, toolCalls, errors };
}

/**
 * Adds one chunk to a reply. Pass the same `state` with each chunk, and a new one for each reply: it starts as the
 * options, gathers the reply so far, and is returned. It never throws.
 */
export function processOllamaChunk(chunk: OllamaChunk, state: StreamOptions = {}): ReplyState {
  const reading = readingOf(state);
  reading.take((reply) => reply.push(asLine(chunk)));
  reading.take((reply) => reply.flush());
  return reading.state;
}

/** Says that no chunk follows, which is an error before the done line. */
export function endOfChunks(state: StreamOptions): ParsedReply {
  const reading = readingOf(state);
  reading.take((reply) => reply.close());
  return reading.state;
}

export function isBareMessage(chunk: unknown): boolean {
  return isFields(chunk) && ['content', 'thinking', 'tool_calls'].some((key) => key in chunk) && !('done' in chunk);
}

function asLine(chunk: OllamaChunk): OllamaChunk {
  return isBareMessage(chunk) ? { message: chunk } : chunk;
}

function chunksOf(source: Chunks | Uint8Array | { body: Chunks | null }): Chunks {
  if (typeof source === 'string' || source instanceof Uint8Array) return [source];
  if (isFields(source) && 'body' in source) return (source.body as Chunks | null) ?? [];
  if (Symbol.iterator in Object(source) || Symbol.asyncIterator in Object(source)) return source as Chunks;
  throw new Failure('usage', 'The stream must be a fetch Response or an iterable of chunks.');
}

const readings = new WeakMap<StreamOptions, Reading>();

function readingOf(state: StreamOptions): Reading {
  const reading = readings.get(state) ?? new Reading(state);
  readings.set(state, reading);
  return reading;
}

class Reading {
  readonly state: ReplyState;
  #reply: OllamaReply | undefined;

  constructor(options: StreamOptions) {
    this.state = Object.assign(options, { fullResponse: '', thinking: '', toolCalls: [], errors: [], done: false });
  }

  take(step: (reply: OllamaReply) => Iterable<ReplyPiece | ReplyEnd>): void {
    if (this.state.done) return;
    try {
      this.#reply ??= new OllamaReply(specsOf(this.state.tools));
      for (const event of step(this.#reply)) this.#record(event);
    } catch (error) {
      this.fail(error);
    }
  }

  fail(error: unknown): void {
    const reply = this.#reply;
    if (reply && !reply.done) this.take(() => reply.abandon());
    this.state.errors.push(messageOf(error));
    this.state.done = true;
  }

  #record(event: ReplyPiece | ReplyEnd): void {
    const { state } = this;
    if (event.type === 'text') {
      state.fullResponse += event.text;
      state.onText?.(event.text);
    } else if (event.type === 'thinking') {
      state.thinking += event.text;
      state.onThinking?.(event.text);
    } else {
      state.toolCalls = event.calls;
      state.errors.push(...event.problems.map((problem) => problem.message));
      state.done = true;
    }
  }
}

function specsOf(tools: StreamOptions['tools'] = FIXED_TOOLS): ToolSpec[] {
  return tools.map((tool) => {
    const { name, description = '', parameters = {} } = 'function' in tool ? tool.function : tool;
    return { name, description, parameters };
  });
}

import type { Message, RequestedCall, ToolSpec } from './messages.js';

export interface ChatRequest {
  system: string;
  messages: readonly Message[];
  tools: readonly ToolSpec[];
}

/** Something that the model meant as a call, but that cannot be one. */
export interface CallProblem {
  kind: 'unknown_tool' | 'bad_arguments' | 'cut' | 'unreadable';
  /** One sentence that tells the model what to correct. */
  message: string;
}

export interface Usage {
  /** Cached tokens included. */
  promptTokens: number;
  replyTokens: number;
  readingMs?: number;
  writingMs?: number;
}

export interface ReplyEnd {
  type: 'end';
  reason: 'stop' | 'length';
  calls: RequestedCall[];
  problems: CallProblem[];
  usage?: Usage;
}

export type ModelPhase = 'loading' | 'reading';

export type ReplyPiece = { type: 'text'; text: string } | { type: 'thinking'; text: string };

export type ModelEvent = { type: 'phase'; phase: ModelPhase } | ReplyPiece | ReplyEnd;

export interface ChatModel {
  readonly provider: string;
  readonly name: string;
  /** In tokens, for the request and the reply together. */
  readonly contextWindow: number;
  /** Where requests go, when that is not this machine. */
  readonly destination?: string;
  /** Ends with one `end` event, or throws: a `Failure`, or the signal's reason as soon as it is aborted. */
  chat(request: ChatRequest, signal: AbortSignal): AsyncIterable<ModelEvent>;
}

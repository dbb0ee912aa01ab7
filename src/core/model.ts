import type { Message, RequestedCall, ToolSpec } from './messages.js';

/** What a request is after: work or a look at this machine, a `fact` that may need no look, or only words. */
export type Wish = 'job' | 'fact' | 'method' | 'explanation';

/** What tells a call from an illustration, where a shell code block can be either. */
export interface BlockTerms {
  wish: Wish;
  /** The commands that have worked in this turn. */
  succeeded: readonly string[];
}

export interface ChatRequest {
  system: string;
  messages: readonly Message[];
  tools: readonly ToolSpec[];
  /** Without them, the request is a job that has not begun. */
  blockTerms?: BlockTerms;
  /** With no `tools`: those that the model is not told of, but whose calls are read if it makes one. */
  unlisted?: readonly ToolSpec[];
  /** For a local model, in place of its family's. Cloud models keep their own, since some refuse any other. */
  sampling?: { temperature: number; seed?: number; maxTokens?: number };
}

/** Something that the model meant as a call, but that cannot be one. */
export interface CallProblem {
  kind: 'unknown_tool' | 'bad_arguments' | 'cut' | 'unreadable' | 'echo';
  /** One sentence that tells the model what to correct. */
  message: string;
  /** The name of an unknown tool, as it was written. */
  tool?: string;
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
  /** For the assistant message. */
  signature?: string;
  /** The model was asked for commands as code blocks, so one that is still in the text is not meant to run. */
  blocksAreCalls?: boolean;
}

/** `busy` is a server that is far later than its speed explains. */
export type ModelPhase = 'loading' | 'reading' | 'busy';

/** `leftMs` is an estimate, given only for a long wait. */
export type PhaseEvent = { type: 'phase'; phase: ModelPhase; leftMs?: number };

/** What a server has cached for a conversation. A request from outside is asked at its end, so as not to evict it. */
export interface Loan {
  /** The server's URL, a space and the model's name. */
  runner: string;
  prompt: object;
  msEach?: number;
}

export type ReplyPiece = { type: 'text'; text: string } | { type: 'thinking'; text: string };

export type ModelEvent =
  | PhaseEvent

  /** A wait before a retry, until that time of `Date.now()`. */
  | { type: 'countdown'; message: string; untilMs: number }
  | { type: 'notice'; message: string }
  | ReplyPiece
  | ReplyEnd;

/** The provider is Ollama unless named. With no model, the provider's default is meant. */
export interface ModelChoice {
  provider?: string;
  model?: string;
}

export interface ChatModel {
  readonly provider: string;
  readonly name: string;
  /** In tokens, for the request and the reply together. */
  readonly contextWindow: number;
  /** Where requests go, when that is not this machine. */
  readonly destination?: string;
  /** Its server is on this machine, but may be a proxy or a tunnel to another. So it gets no secrets. */
  readonly mayRelay?: boolean;
  /** It takes pictures, as far as is known. */
  readonly canSee?: boolean;
  /** It does better when panemate leads a job, and asks it for one piece at a time. */
  readonly isSmall?: boolean;
  /** Ends with one `end` event, or throws: a `Failure`, or the signal's reason as soon as it is aborted. */
  chat(request: ChatRequest, signal: AbortSignal): AsyncIterable<ModelEvent>;
  /** Loads the model and has it read the request, with no reply. Undefined when it stopped short, for `budgetMs`. */
  warm?(request: ChatRequest, signal: AbortSignal, budgetMs?: number): Promise<Usage | undefined>;
  /** Undefined when nothing worth keeping would be lost. `returned` is aborted when the borrower has ended. */
  lend?(returned: AbortSignal): Promise<Loan | undefined>;
  /** What it has been sent so far is never lent. */
  forgetPrompt?(): void;
  /** What the loaded model takes. `gpuShare` runs from 0 to 1. */
  measureMemory?(signal: AbortSignal): Promise<{ bytes: number; gpuShare: number } | undefined>;
}

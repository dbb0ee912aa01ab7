import type { ToolSpec } from '../../core/messages.js';
import type { Usage } from '../../core/model.js';
import { isFields } from '../../stream/json-value.js';
import type { ReplyDelta } from '../../stream/reply-parser.js';
import type { Service } from '../service.js';
import type { Concession } from './concessions.js';
import type { WireTurn } from './history.js';

/** Gemini 3 refuses a step whose first call has no signature. It takes this in place of one. */
export const STAND_IN_SIGNATURE = 'skip_thought_signature_validator';
/** Gemini's reasons for ending a reply whose call it could not read. */
export const BAD_CALL_REASON = /MALFORMED_FUNCTION_CALL|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS/i;

/** What an SDK's client is built from. */
export interface Link {
  service: Service;
  fetch: typeof fetch;
  signal: AbortSignal;
}

export interface Prompt {
  model: string;
  system: string;
  turns: WireTurn[];
  tools: readonly ToolSpec[];
  maxReplyTokens: number;
  concessions: ReadonlySet<Concession>;
}

export interface Ending {
  /** Stays unset in a stream that was cut. */
  reason?: 'stop' | 'length';
  /** The vendor's word for why it withheld the reply. */
  blockedFor?: string;
  usage?: Usage;
  /** The server could not read the model's call, and passed none on. */
  hasLostCall?: boolean;
  /** What the model wants back with this reply. */
  kept?: unknown;
}

/** A server's no: an HTTP error, or an error event in a stream. */
export interface Refusal {
  status: number;
  body: string;
  retryAfter?: string | null;
}

/** One wire format. Its module imports the vendor's SDK, so it loads on first use. */
export interface Protocol {
  /** Fills in `ending` as the stream tells of it. */
  stream(link: Link, prompt: Prompt, ending: Ending): AsyncIterable<ReplyDelta>;
  listModels(link: Link): Promise<string[]>;
  /** Reads what the SDK throws for an error event. */
  refusalIn(error: unknown): Refusal | undefined;
}

/** An `error` that came with a status of success. Its `code` may be the status that it stands for. */
export function lateRefusal(error: unknown, usualStatus: number): Refusal {
  const code = Number(isFields(error) && error.code);
  return { status: code >= 400 && code < 600 ? code : usualStatus, body: JSON.stringify({ error }) };
}

/** The SDKs insist on a key. For a server that has none, this one is taken out again before the request leaves. */
export function keyForSdk({ key }: Service): string {
  return key?.value ?? 'none';
}

/** The SDKs warn on the console, which would tear the pane, about variables and models that are not theirs to judge. */
export function withoutWarnings<Result>(work: () => Result): Result {
  const { warn } = console;
  console.warn = () => {};
  try {
    return work();
  } finally {
    console.warn = warn;
  }
}

import type { ToolSpec } from '../../core/messages.js';
import type { ReplyEnd } from '../../core/model.js';
import type { Arrived } from '../../stream/ollama-stream.js';
import { ReplyParser } from '../../stream/reply-parser.js';

/** In tokens. A reply of blanks is shorter. */
const SHORTEST_CALL = 12;
/** Seldom fewer than the tokens of a text. */
const TOKEN = /[a-z]{1,6}|[^ ]/gi;
const ANNOUNCES = /:\s*$|\b(?:let me(?! know)|let['’]s|I['’]ll|I will|I['’]m going to|I need to)\b[^\n]{0,200}\s*$/i;

/** The reply's end, with the calls that its tokens spell out and that Ollama's parser did not pass on. */
export function withRecoveredCalls(end: ReplyEnd, { text, tokens }: Arrived, tools: readonly ToolSpec[]): ReplyEnd {
  // A character that is split over two tokens comes as U+FFFD, and a command with it would be another command.
  if (end.calls.length > 0 || end.problems.length > 0 || tokens.length <= text.length || tokens.includes('\ufffd')) {
    return end;
  }
  const parser = new ReplyParser(tools);
  parser.feed({ text: tokens });
  const { calls, problems } = parser.finish(end.reason);
  return { ...end, calls, problems };
}

/**
 * Whether Ollama's parser has swallowed a call. It passes on nothing of one that is malformed or names an unknown
 * tool, and only the count of tokens shows that. A server that imitates Ollama may give any count, so after some
 * words the count is believed only if the model has a template for that parser, or the words announce a step.
 */
export function hasLostCall(end: ReplyEnd, { text, thinking, pieces }: Arrived, hasToolTemplate: boolean): boolean {
  if (end.calls.length > 0 || end.problems.length > 0) return false;
  if (text.trim() && !hasToolTemplate && !ANNOUNCES.test(text.slice(-300))) return false;
  const written = text + thinking;
  const wideBytes = Buffer.byteLength(written) - written.length;
  const arrived = Math.max(pieces, written.match(TOKEN)?.length ?? 0) + wideBytes;
  return (end.usage?.replyTokens ?? 0) - arrived >= SHORTEST_CALL;
}

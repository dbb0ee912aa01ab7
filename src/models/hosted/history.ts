import type { Image, Message, ToolCall } from '../../core/messages.js';
import { isFields, parseJson } from '../../stream/json-value.js';

const NO_RESULT = 'This call has no result. It may or may not have run.';
const NO_OUTPUT = '(no output)';
const GO_ON = 'Go on.';
/** Mistral, and many chat templates, refuse a user's message straight after a result. */
export const BRIDGE_TEXT = 'Noted.';

export interface AnsweredCall extends ToolCall {
  result: string;
}

export interface AssistantTurn {
  role: 'assistant';
  text: string;
  calls: AnsweredCall[];
  /** What this very model asked to have back with its reply. */
  kept?: unknown;
}

export type WireTurn = { role: 'user'; text: string; images?: Image[] } | AssistantTurn;

export function sign(author: string, kept: unknown): string {
  return JSON.stringify({ by: author, kept });
}

/** Undefined for a signature of any other model's. */
export function keptFor(author: string, signature = ''): unknown {
  const signed = parseJson(signature);
  return isFields(signed) && signed.by === author ? signed.kept : undefined;
}

/**
 * Any history, in the shape that the strictest vendor takes. It starts with the user, and ends with the user or a
 * result. No turn is blank, no two plain turns of one role meet, and each call has one result and an id of nine
 * letters and digits.
 */
export function toTurns(messages: readonly Message[], readSignature: (signature?: string) => unknown): WireTurn[] {
  const turns: WireTurn[] = [];
  let unanswered: { id: string; call: AnsweredCall }[] = [];
  let callCount = 0;
  for (const message of messages) {
    // Half of a surrogate pair, left by a cut, makes the whole request invalid JSON to some vendors.
    const text = Buffer.from(message.content).toString();
    if (message.role === 'tool') {
      const waiting = unanswered.find(({ id }) => id === message.callId);
      unanswered = unanswered.filter((other) => other !== waiting);
      if (waiting) waiting.call.result = text.trim() ? text : NO_OUTPUT;
      else append(turns, { role: 'user', text: `An earlier call of ${message.name} returned:\n${text}` });
    } else if (message.role === 'user') {
      append(turns, { role: 'user', text, ...(message.images && { images: message.images }) });
    } else {
      unanswered = message.calls.map((call) => {
        return { id: call.id, call: { ...call, id: `call${String(++callCount).padStart(5, '0')}`, result: NO_RESULT } };
      });
      const calls = unanswered.map(({ call }) => call);
      append(turns, { role: 'assistant', text, calls, kept: readSignature(message.signature) });
    }
  }
  if (turns[0]?.role !== 'user') turns.unshift({ role: 'user', text: GO_ON });
  const last = turns.at(-1);
  if (last?.role === 'assistant' && last.calls.length === 0) turns.push({ role: 'user', text: GO_ON });
  return turns;
}

function append(turns: WireTurn[], turn: WireTurn): void {
  const text = turn.text.trim() ? turn.text : '';
  if (!text && !hasCalls(turn)) return;
  const last = turns.at(-1);
  if (last?.role !== turn.role || hasCalls(last)) return void turns.push({ ...turn, text });
  const images = [last, turn].flatMap((each) => (each.role === 'user' && each.images) || []);
  const joined = [last.text, text].filter(Boolean).join('\n\n');
  turns[turns.length - 1] = { ...turn, text: joined, ...(images.length > 0 && { images }) };
}

export function hasCalls(turn: WireTurn | undefined): boolean {
  return turn?.role === 'assistant' && turn.calls.length > 0;
}

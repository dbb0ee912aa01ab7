import type { Message } from '../../core/messages.js';
import type { ChatRequest } from '../../core/model.js';
import { BRIDGE_TEXT, toTurns, type WireTurn } from '../hosted/history.js';
import type { Prompt, WireMessage } from './prompt.js';

export function toWire({ system, messages, tools }: ChatRequest): Prompt {
  const functions = tools.map(({ name, description, parameters }) => {
    return { type: 'function', function: { name, description, parameters } };
  });
  return {
    messages: [...(system ? [{ role: 'system', content: system }] : []), ...inTurns(messages)],
    tools: functions.length > 0 ? functions : undefined,
  };
}

/**
 * The request with a word of the assistant's between two turns of the user's side. Joining them instead would change a
 * message that has been sent.
 */
export function withBridges(request: ChatRequest): ChatRequest {
  const messages = request.messages.flatMap((message, index): Message[] => {
    const before = request.messages[index - 1];
    const needsBridge = message.role === 'user' && before && (before.role !== 'assistant' || before.calls.length > 0);
    return needsBridge ? [{ role: 'assistant', content: BRIDGE_TEXT, calls: [] }, message] : [message];
  });
  return { ...request, messages };
}

/** From 0.30 Ollama may run a model's own Jinja template, and those of Mistral and Gemma demand that roles take turns. */
function inTurns(messages: readonly Message[]): WireMessage[] {
  // `toTurns` hands a signature back with its turn.
  const signed = messages.map((message) =>
    message.role === 'assistant' ? { ...message, signature: message.thinking } : message,
  );
  return toTurns(signed, (thinking) => thinking).flatMap(toWireMessages);
}

function toWireMessages(turn: WireTurn): (WireMessage & Record<string, unknown>)[] {
  const { role, text: content } = turn;
  if (role === 'user') return [{ role, content, ...(turn.images && { images: turn.images.map(({ data }) => data) }) }];
  const calls = turn.calls.map(({ id, name, args }) => ({ id, function: { name, arguments: args } }));
  return [
    { role, content, thinking: turn.kept || undefined, tool_calls: calls.length > 0 ? calls : undefined },
    ...turn.calls.map(({ id, name, result }) => ({ role: 'tool', content: result, tool_name: name, tool_call_id: id })),
  ];
}

import type { Message } from '../../core/messages.js';
import type { ChatRequest } from '../../core/model.js';

/** The `messages` and `tools` of an /api/chat body. */
export function toWire({ system, messages, tools }: ChatRequest): { messages: object[]; tools?: object[] } {
  const functions = tools.map(({ name, description, parameters }) => {
    return { type: 'function', function: { name, description, parameters } };
  });
  return {
    messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages.map(toWireMessage)],
    tools: functions.length > 0 ? functions : undefined,
  };
}

function toWireMessage(message: Message): object {
  const { role, content } = message;
  if (role === 'user') return { role, content };
  if (role === 'tool') return { role, content, tool_name: message.name, tool_call_id: message.callId };
  const calls = message.calls.map(({ id, name, args }) => ({ id, function: { name, arguments: args } }));
  return { role, content, thinking: message.thinking || undefined, tool_calls: calls.length > 0 ? calls : undefined };
}

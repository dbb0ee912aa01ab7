import type { Message, ToolCall, ToolSpec } from '../core/messages.js';
import type { ChatRequest } from '../core/model.js';

/**
 * The same request for a model without tool support: the tools are described in the system prompt, and calls and
 * results become plain turns. Each message is rendered alone, so a request still extends the one before it.
 */
export function asPlainText({ system, messages, tools }: ChatRequest): ChatRequest {
  return {
    system: tools.length > 0 ? `${system}\n\n${describeTools(tools)}` : system,
    messages: messages.map(asPlainMessage),
    tools: [],
  };
}

function describeTools(tools: readonly ToolSpec[]): string {
  return [
    'You have access to the following tools:',
    `<tools>${spacedJson(tools.map(({ name, description, parameters }) => ({ name, description, parameters })))}</tools>`,
    '',
    'To use a tool, reply in exactly this format:',
    '<tool_call>[{"name": "tool_name", "arguments": {"argument": "value"}}]</tool_call>',
    'Its result comes back in <tool_response>. When you need no tool, answer in plain words.',
  ].join('\n');
}

function asPlainMessage(message: Message): Message {
  if (message.role === 'user') return message;
  if (message.role === 'tool') {
    // A file or a command's output must not be able to close the tag and go on as the user.
    const content = message.content.replace(/<(?=\/?tool_response>)/gi, '&lt;');
    return { role: 'user', content: `<tool_response>\n${content}\n</tool_response>` };
  }
  const parts = [message.content, message.calls.length > 0 ? writeCalls(message.calls) : ''];
  return { ...message, content: parts.filter(Boolean).join('\n'), calls: [] };
}

function writeCalls(calls: readonly ToolCall[]): string {
  return `<tool_call>${spacedJson(calls.map(({ name, args }) => ({ name, arguments: args })))}</tool_call>`;
}

/** JSON with a space after each colon and comma, as models were trained to read and write it. */
function spacedJson(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => (comma ? ', ' : ''));
}

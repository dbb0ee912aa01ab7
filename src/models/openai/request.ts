import type OpenAI from 'openai';
import { isFields } from '../../stream/json-value.js';
import { BRIDGE_TEXT, hasCalls, type WireTurn } from '../hosted/history.js';
import { type Prompt, STAND_IN_SIGNATURE } from '../hosted/protocol.js';
import type { Service } from '../service.js';

type WireMessage = OpenAI.ChatCompletionMessageParam;

const BRIDGE: WireMessage = { role: 'assistant', content: BRIDGE_TEXT };
const STAND_IN = { google: { thought_signature: STAND_IN_SIGNATURE } };

export function toBody(prompt: Prompt, { name: provider }: Service): OpenAI.ChatCompletionCreateParamsStreaming {
  const { model, system, turns, tools, maxReplyTokens, concessions } = prompt;
  const messages = turns.flatMap((turn, index) => {
    const own = toMessages(turn, concessions.has('standInSignatures') ? STAND_IN : undefined);
    return turn.role === 'user' && hasCalls(turns[index - 1]) ? [BRIDGE, ...own] : own;
  });
  const functions = tools.map(({ name, description, parameters }) => {
    return { type: 'function' as const, function: { name, description, parameters: { ...parameters } } };
  });
  const hasNewLimit = provider === 'openai' || concessions.has('newTokenLimit');
  // Mistral reports usage unasked, and refuses fields that it does not know.
  const asksForUsage = provider !== 'mistral' && !concessions.has('noStreamOptions');
  return {
    model,
    stream: true,
    messages: system ? [{ role: 'system', content: system }, ...messages] : messages,
    tools: functions.length > 0 ? functions : undefined,
    [hasNewLimit ? 'max_completion_tokens' : 'max_tokens']: maxReplyTokens,
    stream_options: asksForUsage ? { include_usage: true } : undefined,
    reasoning_effort: concessions.has('noReasoning') ? 'none' : undefined,
  };
}

function toMessages(turn: WireTurn, standIn?: object): WireMessage[] {
  if (turn.role === 'user' && turn.images) {
    const images = turn.images.map(
      ({ type, data }) => ({ type: 'image_url', image_url: { url: `data:${type};base64,${data}` } }) as const,
    );
    return [{ role: 'user', content: [...images, { type: 'text', text: turn.text }] }];
  }
  if (turn.role === 'user' || turn.calls.length === 0) return [{ role: turn.role, content: turn.text }];
  const { extra_content = standIn, ...reasoning } = isFields(turn.kept) ? turn.kept : {};
  const calls = turn.calls.map(({ id, name, args }, index) => {
    const call = { id, type: 'function' as const, function: { name, arguments: JSON.stringify(args) } };
    return index === 0 ? { ...call, extra_content } : call;
  });
  return [
    { ...reasoning, role: 'assistant', content: turn.text, tool_calls: calls },
    ...turn.calls.map(({ id, result }) => ({ role: 'tool' as const, tool_call_id: id, content: result })),
  ];
}

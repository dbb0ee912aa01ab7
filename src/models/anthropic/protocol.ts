import Anthropic from '@anthropic-ai/sdk';
import { parseJson } from '../../stream/json-value.js';
import type { ReplyDelta } from '../../stream/reply-parser.js';
import type { WireTurn } from '../hosted/history.js';
import { type Ending, keyForSdk, type Link, type Prompt, type Refusal, withoutWarnings } from '../hosted/protocol.js';
import { addArguments, callOf, type OpenCall } from '../hosted/streamed-call.js';

const CACHED = { cache_control: { type: 'ephemeral' } } as const;
const STATUS_BY_ERROR: Readonly<Record<string, number>> = {
  invalid_request_error: 400,
  rate_limit_error: 429,
  overloaded_error: 529,
};

type Thought = Anthropic.ThinkingBlockParam | Anthropic.RedactedThinkingBlockParam;
type WireMessage = { role: 'user' | 'assistant'; content: Anthropic.ContentBlockParam[] };

export async function* stream(link: Link, prompt: Prompt, ending: Ending): AsyncGenerator<ReplyDelta> {
  const events = await withoutWarnings(() => clientFor(link).messages.create(toBody(prompt)));
  const thoughts = new Map<number, Thought>();
  const calls = new Map<number, OpenCall>();
  const counts: Record<string, number> = {};
  let stopReason: string | null = null;
  for await (const event of events) {
    if (event.type === 'message_start') noteCounts(event.message.usage, counts);
    if (event.type === 'content_block_start') {
      const block = event.content_block;
      if (block.type === 'thinking' || block.type === 'redacted_thinking') thoughts.set(event.index, { ...block });
      if (block.type === 'tool_use') calls.set(event.index, { name: block.name, json: '', whole: block.input });
      if (block.type === 'text' && block.text) yield { text: block.text };
    }
    if (event.type === 'content_block_delta') {
      yield* readDelta(event.delta, thoughts.get(event.index), calls.get(event.index));
    }
    if (event.type === 'message_delta') {
      noteCounts(event.usage, counts);
      stopReason = event.delta.stop_reason;
    }
    if (event.type === 'message_stop') {
      yield { calls: [...calls.values()].map(callOf) };
      Object.assign(ending, endingOf(stopReason, counts, [...thoughts.values()]));
      return;
    }
  }
}

export async function listModels(link: Link): Promise<string[]> {
  return (await clientFor(link).models.list({ limit: 1000 })).data.map(({ id }) => id);
}

export function refusalIn(error: unknown): Refusal | undefined {
  if (!(error instanceof Anthropic.APIError) || !error.error) return undefined;
  const body = JSON.stringify(error.error);
  const { error: inner } = parseJson(body) as { error?: { type?: string } };
  return { status: STATUS_BY_ERROR[inner?.type ?? ''] ?? 500, body };
}

function clientFor({ service, fetch }: Link): Anthropic {
  const baseURL = service.url.replace(/\/v1$/, '');
  return new Anthropic({ apiKey: keyForSdk(service), baseURL, fetch, maxRetries: 0, logLevel: 'off' });
}

function toBody({ model, system, turns, tools, maxReplyTokens }: Prompt): Anthropic.MessageCreateParamsStreaming {
  const messages = joinRoles(turns.flatMap(toMessages));
  // The last mark writes this request to the cache. The one before reads the previous, however many blocks lie between.
  for (const { content } of messages.filter(({ role }) => role === 'user').slice(-2)) {
    Object.assign(content.at(-1) ?? {}, CACHED);
  }
  const specs = tools.map(({ name, description, parameters }) => {
    return { name, description, input_schema: { ...parameters, type: 'object' as const } };
  });
  return {
    model,
    max_tokens: maxReplyTokens,
    stream: true,
    system: system ? [{ type: 'text', text: system, ...CACHED }] : undefined,
    tools: specs.length > 0 ? specs : undefined,
    messages,
  };
}

function toMessages(turn: WireTurn): WireMessage[] {
  const text = turn.text ? [{ type: 'text', text: turn.text } as const] : [];
  if (turn.role === 'user') {
    const images = (turn.images ?? []).map(
      ({ type, data }) => ({ type: 'image', source: { type: 'base64', media_type: type, data } }) as const,
    );
    return [{ role: 'user', content: [...images, ...text] }];
  }
  const thoughts: Thought[] = Array.isArray(turn.kept) ? turn.kept : [];
  const calls = turn.calls.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: args }) as const);
  const results = turn.calls.map(
    ({ id, result }) => ({ type: 'tool_result', tool_use_id: id, content: result }) as const,
  );
  const reply: WireMessage = { role: 'assistant', content: [...thoughts, ...text, ...calls] };
  return calls.length > 0 ? [reply, { role: 'user', content: results }] : [reply];
}

/** Results and the user's words that follow them make one message. */
function joinRoles(messages: WireMessage[]): WireMessage[] {
  const joined: WireMessage[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === message.role) last.content.push(...message.content);
    else joined.push(message);
  }
  return joined;
}

function* readDelta(delta: Anthropic.RawContentBlockDelta, thought?: Thought, call?: OpenCall): Generator<ReplyDelta> {
  if (delta.type === 'text_delta') yield { text: delta.text };
  if (delta.type === 'input_json_delta' && call) addArguments(call, delta.partial_json);
  if (thought?.type !== 'thinking') return;
  if (delta.type === 'signature_delta') thought.signature = delta.signature;
  if (delta.type === 'thinking_delta') {
    thought.thinking += delta.thinking;
    yield { thinking: delta.thinking };
  }
}

/** Later counts replace earlier ones, and may be null. */
function noteCounts(usage: object | undefined, counts: Record<string, number>): void {
  for (const [name, count] of Object.entries(usage ?? {})) if (typeof count === 'number') counts[name] = count;
}

function endingOf(stopReason: string | null, counts: Record<string, number>, thoughts: Thought[]): Ending {
  const { input_tokens = 0, cache_read_input_tokens = 0, cache_creation_input_tokens = 0, output_tokens = 0 } = counts;
  return {
    reason: stopReason === 'max_tokens' || stopReason === 'model_context_window_exceeded' ? 'length' : 'stop',
    blockedFor: stopReason === 'refusal' ? stopReason : undefined,
    usage: {
      promptTokens: input_tokens + cache_read_input_tokens + cache_creation_input_tokens,
      replyTokens: output_tokens,
    },
    kept: thoughts.length > 0 ? thoughts : undefined,
  };
}

import { faultInImage } from './images.js';
import { bearerOf, callsIn, fails, halves, KEY, scriptedService, USAGE } from './scripted-service.js';

export const ANTHROPIC_SIGNATURE = 'c2lnbmVkIGJ5IENsYXVkZQ==';
const TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};
const STOP_REASONS = { stop: 'end_turn', length: 'max_tokens', blocked: 'refusal' };

const event = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
const error = (status, message) => ({ type: 'error', error: { type: TYPES[status] ?? 'api_error', message } });

function blocksOf(chunk, index) {
  const { thinking, content: text } = chunk;
  const thought = [
    { type: 'thinking', thinking: '', signature: '' },
    { type: 'thinking_delta', thinking },
    { type: 'signature_delta', signature: ANTHROPIC_SIGNATURE },
  ];
  const calls = callsIn(chunk).map(({ name, arguments: args }) => [
    { type: 'tool_use', id: `toolu_0${index}`, name, input: {} },
    ...halves(args).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
  ]);
  const words = [
    { type: 'text', text: '' },
    { type: 'text_delta', text },
  ];
  return [...(thinking ? [thought] : []), ...(text ? [words] : []), ...calls];
}

/** The wire format of the Messages API. */
export const anthropic = {
  chatPath: /^\/v1\/messages$/,
  listPath: /^\/v1\/models(\?|$)/,
  keyOf: (headers) => headers['x-api-key'] ?? bearerOf(headers),
  error,
  badKey: () => fails(401, 'invalid x-api-key'),
  unknownModel: (model) => fails(404, `model: ${model}`),
  noQuota: () => fails(400, 'Your credit balance is too low to access the Anthropic API.'),
  overflow: () => fails(400, 'prompt is too long: 208310 tokens > 200000 maximum'),
  list: (names) => ({ data: names.map((id) => ({ type: 'model', id })), has_more: false }),

  faultIn(body) {
    const { messages, max_tokens } = body;
    if (!max_tokens) return 'max_tokens: Field required';
    if (messages.some(({ role }, index) => role !== (index % 2 ? 'assistant' : 'user'))) return 'roles must alternate';
    if (messages.at(-1)?.role !== 'user') return 'The conversation must end with a user message.';
    if (JSON.stringify(body).split('"cache_control"').length > 5)
      return 'A maximum of 4 blocks with cache_control may be provided.';
    const blocks = messages.flatMap(({ content }) => content);
    for (const { source } of blocks.filter(({ type }) => type === 'image')) {
      const fault =
        source.type === 'base64' ? faultInImage(source.data, source.media_type ?? '') : 'source.type: invalid';
      if (fault) return fault;
    }
    const idsIn = (list = []) => list.flatMap((block) => (block.type === 'tool_use' ? block.id : []));
    if (new Set(idsIn(blocks)).size < idsIn(blocks).length) return '`tool_use` ids must be unique';
    if (idsIn(blocks).some((id) => !/^[\w-]+$/.test(id))) return 'tool_use.id: String should match pattern';
    if (blocks.some(({ text }) => text?.trim() === '')) return 'text content blocks must contain non-whitespace text';
    if (blocks.some(({ signature = ANTHROPIC_SIGNATURE }) => signature !== ANTHROPIC_SIGNATURE)) {
      return 'Invalid `signature` in `thinking` block';
    }
    for (const [index, { content }] of messages.entries()) {
      if (content.length === 0) return 'all messages must have non-empty content';
      const asked = idsIn(messages[index - 1]?.content);
      const answered = content.map((block) => block.tool_use_id).filter((id, place) => id || place < asked.length);
      if (asked.join() !== answered.join()) return 'Each `tool_use` must have a `tool_result` immediately after.';
    }
  },

  stream(chunks, end) {
    const usage = {
      input_tokens: 20,
      cache_read_input_tokens: USAGE.promptTokens - 30,
      cache_creation_input_tokens: 10,
    };
    const blocks = chunks.flatMap(blocksOf);
    const events = [
      {
        type: 'message_start',
        message: { id: 'msg_1', role: 'assistant', content: [], usage: { ...usage, output_tokens: 1 } },
      },
      { type: 'ping' },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
    ];
    const content = events.map(event).join('');
    if (end === 'overloaded') return { content, close: event(error(529, 'Overloaded')) };
    const stop_reason = end === 'stop' && chunks.some((chunk) => chunk.tool_calls) ? 'tool_use' : STOP_REASONS[end];
    const last = {
      type: 'message_delta',
      delta: { stop_reason },
      usage: { input_tokens: null, output_tokens: USAGE.replyTokens },
    };
    return { content, close: event(last) + event({ type: 'message_stop' }) };
  },
};

export async function scriptedAnthropic(replies, options) {
  const service = await scriptedService(anthropic, replies, options);
  return { ...service, env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: service.url } };
}

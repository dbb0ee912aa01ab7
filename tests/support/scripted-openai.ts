import { faultInImage } from './images.js';
import { bearerOf, callsIn, fails, halves, KEY, scriptedService, USAGE } from './scripted-service.js';

const FINISH = { stop: 'stop', length: 'length', blocked: 'content_filter' };

const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
const error = (_status, message, code = null) => ({
  error: { message, type: 'invalid_request_error', param: null, code },
});
export const chunkEvent = (delta, finish_reason = null) =>
  event({ id: 'chatcmpl-1', object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] });

/** The wire format of Chat Completions, with Mistral's rules for a history, which are the strictest. */
export const openai = {
  basePath: '/v1',
  chatPath: /^\/v1\/chat\/completions$/,
  listPath: /^\/v1\/models$/,
  keyOf: bearerOf,
  error,
  badKey: (given) => fails(401, error(401, `Incorrect API key provided: ${given}.`, 'invalid_api_key')),
  unknownModel: (model) => fails(404, error(404, `The model \`${model}\` does not exist.`, 'model_not_found')),
  noQuota: () => fails(429, error(429, 'You exceeded your current quota.', 'insufficient_quota')),
  overflow: () =>
    fails(400, error(400, "This model's maximum context length is 128000 tokens.", 'context_length_exceeded')),
  list: (names) => ({ object: 'list', data: names.map((id) => ({ id, object: 'model' })) }),

  faultIn({ messages, tools }) {
    if (tools?.length === 0) return "Invalid 'tools': empty array.";
    if (!['user', 'tool'].includes(messages.at(-1).role)) return 'Expected last role User or Tool';
    let waiting = [];
    for (const [index, { role, content, tool_calls: calls = [], tool_call_id }] of messages.entries()) {
      const previous = messages[index - 1]?.role;
      const isOutOfTurn =
        role === 'user' ? previous === 'user' || previous === 'tool' : role === 'assistant' && previous === role;
      if (isOutOfTurn) return `Unexpected role '${role}' after role '${previous}'`;
      if (role === 'tool' ? waiting.shift() !== tool_call_id : waiting.length > 0)
        return 'Not the same number of function calls and responses';
      if (!content && calls.length === 0) return 'A message must have either content or tool_calls';
      if (calls.some(({ id }) => !/^[a-zA-Z0-9]{9}$/.test(id)))
        return 'Tool call id must be a-z, A-Z, 0-9, with a length of 9.';
      if (calls.some((call) => typeof call.function.arguments !== 'string')) return 'arguments: expected a string';
      for (const { type, text, image_url } of Array.isArray(content) ? content : []) {
        if (type === 'text' && typeof text === 'string') continue;
        if (type !== 'image_url') return `Invalid value: '${type}'.`;
        if (role !== 'user') return "Image URLs are only allowed for messages with role 'user'.";
        const [, mediaType = '', data] = /^data:([^;]+);base64,(.*)$/.exec(image_url.url) ?? [];
        const fault = faultInImage(data, mediaType);
        if (fault) return fault;
      }
      if (role !== 'tool') waiting = calls.map(({ id }) => id);
    }
  },

  stream(chunks, end) {
    const calls = chunks
      .flatMap(callsIn)
      .flatMap(({ name, arguments: args }, index) => [
        { index, id: `call_${index}`, type: 'function', function: { name, arguments: '' } },
        ...halves(args).map((half) => ({ index, function: { arguments: half } })),
      ]);
    const deltas = [
      { role: 'assistant', content: '' },
      ...chunks.map(({ content = null, thinking }) => ({ content, reasoning_content: thinking })),
      ...calls.map((call) => ({ tool_calls: [call] })),
    ];
    const content = deltas.map((delta) => chunkEvent(delta)).join('');
    if (end === 'overloaded')
      return { content, close: event({ error: { code: 502, message: 'Provider overloaded' } }) };
    const usage = { prompt_tokens: USAGE.promptTokens, completion_tokens: USAGE.replyTokens };
    const reason = end === 'stop' && calls.length > 0 ? 'tool_calls' : FINISH[end];
    return { content, close: `${chunkEvent({}, reason)}${event({ choices: [], usage })}data: [DONE]\n\n` };
  },
};

export async function scriptedOpenAi(replies, options) {
  const service = await scriptedService(openai, replies, options);
  return { ...service, env: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: service.url } };
}

import { faultInImage } from './images.js';
import { callsIn, fails, KEY, scriptedService, USAGE } from './scripted-service.js';

export const GEMINI_SIGNATURE = 'c2lnbmVkIGJ5IEdlbWluaQ==';
const STATUSES = { 400: 'INVALID_ARGUMENT', 404: 'NOT_FOUND', 429: 'RESOURCE_EXHAUSTED', 503: 'UNAVAILABLE' };
const FINISH = { stop: 'STOP', length: 'MAX_TOKENS', blocked: 'SAFETY' };

const event = (data) => `data: ${JSON.stringify(data)}\r\n\r\n`;
const error = (code, message, details) => ({ error: { code, message, status: STATUSES[code] ?? 'INTERNAL', details } });

/** The wire format of `models.streamGenerateContent`. */
export const gemini = {
  chatPath: /^\/v1beta\/models\/([^:]+):streamGenerateContent\?alt=sse$/,
  listPath: /^\/v1beta\/models(\?|$)/,
  keyOf: (headers) => headers['x-goog-api-key'],
  error,
  badKey: () =>
    fails(400, error(400, 'API key not valid. Please pass a valid API key.', [{ reason: 'API_KEY_INVALID' }])),
  unknownModel: (model) => fails(404, `models/${model} is not found for API version v1beta.`),
  noQuota: () => {
    const violations = [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel-FreeTier' }];
    return fails(429, error(429, 'You exceeded your current quota.', [{ violations }, { retryDelay: '0s' }]));
  },
  overflow: () => fails(400, 'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).'),
  list: (names) => ({
    models: names.map((name) => ({ name: `models/${name}`, supportedGenerationMethods: ['generateContent'] })),
  }),

  faultIn({ contents }) {
    if (contents[0]?.role !== 'user' || contents.at(-1).role !== 'user')
      return 'The first and last turns must be user turns.';
    if (JSON.stringify(contents).length > 20e6) return 'Request payload size exceeds the limit.';
    for (const [index, { parts }] of contents.entries()) {
      if (parts.length === 0 || parts.some(({ text }) => text === '')) return 'contents.parts must not be empty.';
      const fault = parts
        .map(({ inlineData: blob }) => blob && faultInImage(blob.data, blob.mimeType ?? ''))
        .find(Boolean);
      if (fault) return fault;
      const calls = parts.filter((part) => part.functionCall);
      const namesIn = (content, kind) => (content?.parts ?? []).flatMap((part) => part[kind]?.name ?? []).join();
      if (namesIn(contents[index - 1], 'functionCall') !== namesIn({ parts }, 'functionResponse')) {
        return 'The function response parts must match the function call parts of the turn before.';
      }
      if (calls[0] && !calls[0].thoughtSignature) return 'Function call is missing a thought_signature.';
      const known = [undefined, GEMINI_SIGNATURE, 'skip_thought_signature_validator'];
      if (parts.some((part) => !known.includes(part.thoughtSignature))) return 'Corrupted thought signature.';
    }
  },

  stream(chunks, end) {
    const parts = chunks.flatMap((chunk) => [
      ...(chunk.thinking ? [{ text: chunk.thinking, thought: true }] : []),
      ...(chunk.content ? [{ text: chunk.content }] : []),
      ...callsIn(chunk).map(({ name, arguments: args }) => ({ functionCall: { name, args } })),
    ]);
    Object.assign(parts.find((part) => part.functionCall) ?? {}, { thoughtSignature: GEMINI_SIGNATURE });
    const content = parts
      .map((part) => event({ candidates: [{ content: { role: 'model', parts: [part] } }] }))
      .join('');
    if (end === 'overloaded') return { content, close: event(error(503, 'The model is overloaded.')) };
    const usageMetadata = { promptTokenCount: USAGE.promptTokens, candidatesTokenCount: USAGE.replyTokens };
    const last = { content: { role: 'model', parts: [{ text: '' }] }, finishReason: FINISH[end] ?? end };
    return { content, close: event({ candidates: [last], usageMetadata }) };
  },
};

/** `env` points panemate at it. The text of a request is in `requests[n].contents[0].parts[0].text`. */
export async function scriptedGemini(replies, options) {
  const service = await scriptedService(gemini, replies, options);
  return { ...service, env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: service.url } };
}

import { faultInImage } from './images.js';
import { chatLine } from './scripted-ollama.js';
import { bearerOf, fails, USAGE } from './scripted-service.js';

/** The wire format of ollama.com, for `scriptedService`. */
export const ollamaCloud = {
  chatPath: /^\/api\/chat$/,
  listPath: /^\/api\/tags$/,
  contentType: 'application/x-ndjson',
  keyOf: bearerOf,
  error: (_status, message) => ({ error: message }),
  badKey: () => fails(401, 'unauthorized'),
  unknownModel: (model) => fails(404, `model '${model}' not found`),
  noQuota: () => fails(429, 'you have reached your weekly usage limit'),
  overflow: () => fails(400, 'prompt too long; exceeded max context length by 1200 tokens'),
  list: (names) => ({ models: names.map((name) => ({ name })) }),
  faultIn({ messages }) {
    if (messages.at(-1).role === 'assistant') return 'the reply would be a continuation';
    return messages.flatMap(({ images = [] }) => images.map((data) => faultInImage(data))).find(Boolean);
  },
  stream(chunks, end) {
    const counts = { prompt_eval_count: USAGE.promptTokens, eval_count: USAGE.replyTokens };
    const content = chunks.map((chunk) => chatLine(chunk)).join('');
    return { content, close: chatLine({}, { done: true, done_reason: end, ...counts }) };
  },
};

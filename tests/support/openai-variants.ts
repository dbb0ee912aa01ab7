// Services that speak Chat Completions with habits of their own.
import { GEMINI_SIGNATURE, gemini } from './scripted-gemini.js';
import { chunkEvent, openai } from './scripted-openai.js';
import { callsIn, fails } from './scripted-service.js';

const problem = (status, title, detail) => ({ type: 'about:blank', title, status, detail });

/** Its errors are problem documents (RFC 9457). */
export const nvidia = {
  ...openai,
  error: (status, detail) => problem(status, 'Error', detail),
  badKey: () => fails(403, problem(403, 'Forbidden', 'Authorization failed')),
  unknownModel: () => fails(404, problem(404, 'Not Found', "Function '23d4f03a': Not found for account 'BDnmPUMI'")),
  retired: (model) =>
    fails(410, problem(410, 'Gone', `The model '${model}' has reached its end of life and is no longer available.`)),
};

const routerError = (code, message, metadata) => ({ error: { code, message, metadata } });

export const openRouter = {
  ...openai,
  error: routerError,
  badKey: () => fails(401, 'No auth credentials found'),
  unknownModel: (model) => fails(404, `No endpoints found for ${model}.`),
  noQuota: () => fails(402, 'Insufficient credits. Add more using https://openrouter.ai/settings/credits'),
  /** What the provider behind it answered. */
  passesOn: (status, provider_name, raw) =>
    fails(status, routerError(status, 'Provider returned error', { provider_name, raw })),
  overflow: () => openRouter.passesOn(400, 'Anthropic', '{"error":{"message":"prompt is too long: 208310 tokens"}}'),
  stream(chunks, end) {
    const { content, close } = openai.stream(chunks, end);
    return { content: `: OPENROUTER PROCESSING\n\n${content}`, close };
  },
};

const GEMINI_FINISH = { stop: 'stop', length: 'length', blocked: 'content_filter: SAFETY' };

/** Gemini 3 sends each call whole, with no index, signs the first, and wants that signature back. */
export const geminiAsOpenAi = {
  ...openai,
  error: (status, message) => [gemini.error(status, message)],
  faultIn(body) {
    for (const { tool_calls: calls } of body.messages.filter((message) => message.tool_calls)) {
      const signature = calls[0].extra_content?.google.thought_signature;
      if (!signature) return 'Function call is missing a thought_signature in functionCall parts.';
      if (![GEMINI_SIGNATURE, 'skip_thought_signature_validator'].includes(signature))
        return 'Corrupted thought signature.';
    }
    return openai.faultIn(body);
  },
  stream(chunks, end) {
    const calls = chunks.flatMap(callsIn).map(({ name, arguments: args }, index) => ({
      id: '',
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
      extra_content: index === 0 ? { google: { thought_signature: GEMINI_SIGNATURE } } : undefined,
    }));
    const deltas = [...chunks.map(({ content }) => ({ content })), ...calls.map((call) => ({ tool_calls: [call] }))];
    return {
      content: deltas.map((delta) => chunkEvent(delta)).join(''),
      close: `${chunkEvent({}, GEMINI_FINISH[end] ?? end)}data: [DONE]\n\n`,
    };
  },
};

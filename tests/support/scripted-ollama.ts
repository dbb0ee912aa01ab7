import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { faultInImage } from './images.js';

export const says = (content) => [{ content }];
export const calls = (name, args) => [{ tool_calls: [{ function: { name, arguments: args } }] }];
export const proposes = (command) => calls('run_command', { command });

/**
 * An Ollama on loopback whose chat replies are scripted, in order. A reply is a list of `message` chunks, or a
 * function of the request's body and the response that returns such a list, or else writes the response itself.
 * `requests` holds the chat bodies, and `warmUps` those that ask for no reply.
 */
export async function scriptedOllama(
  replies = [],
  { models = [{ name: 'scripted:1b' }], loaded = true, warmUp = [], version = '0.24.0' } = {},
) {
  const script = [...replies];
  const requests = [];
  const warmUps = [];

  async function chat(body, response) {
    const isWarmUp = body.messages.length === 0 || body.options?.num_predict === 1;
    (isWarmUp ? warmUps : requests).push(body);
    const reply = isWarmUp ? warmUp : script.shift();
    if (!reply) return sendJson(response, 500, { error: 'the script has no reply left' });
    const chunks = typeof reply === 'function' ? await reply(body, response) : reply;
    if (!Array.isArray(chunks)) return;
    for (const chunk of chunks) response.write(chatLine(chunk));
    const promptTokens = Math.ceil(JSON.stringify([body.messages, body.tools]).length / 4);
    response.end(chatLine({}, { done: true, done_reason: 'stop', prompt_eval_count: promptTokens, eval_count: 8 }));
  }

  const server = createServer(async (request, response) => {
    const parts = [];
    for await (const part of request) parts.push(part);
    const body = JSON.parse(Buffer.concat(parts).toString() || '{}');
    const listed = models.map(({ name, size = 1e9, family = 'llama', ...rest }) => {
      return { name, model: name, size, digest: name, details: { family }, ...rest.listing };
    });
    if (request.url === '/api/version') return sendJson(response, 200, { version });
    if (request.url === '/api/tags') return sendJson(response, 200, { models: listed });
    if (request.url === '/api/ps') return sendJson(response, 200, { models: loaded ? listed : [] });
    const model = models.find(({ name }) => name === body.model || name === `${body.model}:latest`);
    if (!model) return sendJson(response, 404, { error: `model '${body.model}' not found` });
    const { capabilities = ['completion', 'tools'], family = 'llama', contextLength = 8192 } = model;
    const images = (body.messages ?? []).flatMap((message) => message.images ?? []);
    if (images.length > 0 && !capabilities.includes('vision'))
      return sendJson(response, 500, { error: 'this model is missing data required for image input' });
    const error = images.map((data) => faultInImage(data)).find(Boolean);
    if (error) return sendJson(response, 400, { error });
    if (request.url === '/api/chat') return chat(body, response);
    const info = { 'general.architecture': family, [`${family}.context_length`]: contextLength };
    sendJson(response, 200, { capabilities, details: { family }, model_info: info, ...model.show });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, warmUps, script, close };
}

export function chatLine(message, rest = { done: false }) {
  return `${JSON.stringify({ message: { role: 'assistant', content: '', ...message }, ...rest })}\n`;
}

export function sendJson(response, status, body) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

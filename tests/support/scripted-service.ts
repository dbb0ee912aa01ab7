import { serve } from './loopback.js';
import { sendJson } from './scripted-ollama.js';

export const KEY = 'made-up-key-7Qw3Zr9Lm2Xv';

/** A reply that is an HTTP error, in the vendor's own envelope unless `body` is an object. */
export const fails = (status, body = 'It failed.', headers = {}) => ({ status, body, headers });

/** A reply that ends otherwise than well: `length`, `blocked`, `cut`, `reset`, `overloaded` or `hang`. */
export const ending = (end, chunks = []) => ({ end, chunks });

/**
 * A model service on loopback that speaks `dialect`. Replies are scripted as for `scriptedOllama`, with `says`, `calls`
 * and `proposes`, or `fails` and `ending`. Like the vendor, it refuses a wrong key, an unknown model and a malformed
 * history. `requests` holds the chat bodies, and `hits` every HTTP request.
 */
export async function scriptedService(dialect, replies = [], { key = KEY, models } = {}) {
  const script = [...replies];
  const requests = [];
  const hits = [];
  const { url, server } = await serve(async (request, response) => {
    const parts = [];
    for await (const part of request) parts.push(part);
    const hit = { url: request.url, headers: request.headers, isOpen: true };
    hits.push(hit);
    response.on('close', () => Object.assign(hit, { isOpen: false }));
    const refuse = ({ status, body, headers }) => {
      for (const [name, value] of Object.entries(headers ?? {})) response.setHeader(name, value);
      sendJson(response, status, typeof body === 'string' ? dialect.error(status, body) : body);
    };
    const given = dialect.keyOf(request.headers);
    if (key && given !== key) return refuse(dialect.badKey(given));
    if (dialect.listPath.test(request.url)) return sendJson(response, 200, dialect.list(models ?? []));
    if (!dialect.chatPath.test(request.url)) return response.writeHead(404).end('404 page not found');

    const body = JSON.parse(Buffer.concat(parts).toString());
    requests.push(body);
    const model = body.model ?? dialect.chatPath.exec(request.url)[1];
    if (models && !models.includes(model)) return refuse(dialect.unknownModel(model));
    const fault = dialect.faultIn(body);
    if (fault) return refuse(fails(400, fault));
    const next = script.shift() ?? fails(400, 'the script has no reply left');
    const reply = typeof next === 'function' ? await next(body, response) : next;
    if (reply?.status) return refuse(reply);
    if (!reply || reply === response) return;
    const { end, chunks } = Array.isArray(reply) ? ending('stop', reply) : reply;
    const { content, close } = dialect.stream(chunks, end, body);
    response.writeHead(200, { 'content-type': dialect.contentType ?? 'text/event-stream' });
    if (end === 'hang') response.write(content);
    else if (end === 'reset') response.write(content || '\n', () => response.destroy());
    else response.end(end === 'cut' ? content : content + close);
  });
  return { url: url + (dialect.basePath ?? ''), requests, hits, script, server };
}

export const callsIn = (chunk) => (chunk.tool_calls ?? []).map((call) => call.function);

/** The counts that every scripted reply reports. */
export const USAGE = { promptTokens: 120, replyTokens: 8 };

export const bearerOf = (headers) => headers.authorization?.replace(/^Bearer /, '');

/** JSON text in the two pieces that a stream might send. */
export function halves(args) {
  const text = typeof args === 'string' ? args : JSON.stringify(args);
  return [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
}

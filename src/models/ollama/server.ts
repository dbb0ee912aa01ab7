import { request as plainRequest } from 'node:http';
import { Readable } from 'node:stream';
import { Failure } from '../../core/failure.js';
import { alwaysFinds, type HttpReply, type HttpRequest, readAtMost, request } from '../../outbound/http.js';
import { isFields, parseJson } from '../../stream/json-value.js';
import type { Refusal } from '../hosted/protocol.js';
import { goesDirectly, type OllamaAddress } from './address.js';
import { connectionFailure, httpFailure, notOllama } from './faults.js';

/** A wrong address is told within a second. A server that has answered once is worth waiting for. */
const CONNECT_MS = { first: 700, later: 10_000 };
/** For facts only: a chat may be silent for as long as a load or a long prompt takes. */
const FACTS_MS = 20_000;
const MAX_JSON_BYTES = 16 * 1024 * 1024;

/** Ollama may listen on either loopback address, whatever /etc/hosts lists. */
const BOTH_LOOPBACKS = alwaysFinds([
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
]);
const TIMED_OUT = Object.assign(new Error('timed out'), { code: 'ETIMEDOUT' });

type JsonBody = { model?: string } & Record<string, unknown>;

/** For a service that speaks Ollama's format but is not the user's own server, so that other cures apply. */
export interface ServiceAccess {
  key?: string;
  failureOf(refusal: Refusal, model?: string): Failure;
  unreachable(error: unknown): Failure;
}

/** The connection to an Ollama, and the wording of its failures. */
export class OllamaServer {
  readonly address: OllamaAddress;
  readonly #access: ServiceAccess | undefined;
  #hasAnswered = false;

  constructor(address: OllamaAddress, access?: ServiceAccess) {
    this.address = address;
    this.#access = access;
  }

  /**
   * The reply to a request that Ollama answers at once. These come before the first chat, so they do without the
   * `ollama` package, which loads all of Node's `fetch`.
   */
  async facts<Reply extends object>(path: string, body: JsonBody | undefined, signal: AbortSignal): Promise<Reply> {
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(this.#unreachable(TIMED_OUT)), FACTS_MS);
    const timed = AbortSignal.any([signal, late.signal]);
    try {
      const reply = await this.#readJson(await this.open(path, body, timed), timed);
      if (!reply) throw notOllama(this.address);
      return reply as Reply;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Sends a file, unless Ollama has it: it would then answer without reading, and break the connection. */
  async upload(path: string, file: Readable, signal: AbortSignal): Promise<void> {
    const known = await this.#send('HEAD', path, undefined, signal);
    known.body.destroy();
    if (known.status !== 200) (await this.open(path, file, signal)).destroy();
  }

  /** Resolves to the body of a successful reply when its headers arrive. Without a body the request is a GET. */
  async open(path: string, body: JsonBody | Readable | undefined, signal: AbortSignal): Promise<Readable> {
    const reply = await this.#send(body ? 'POST' : 'GET', path, body, signal);
    this.#hasAnswered = true;
    const { status, headers } = reply;
    if (status >= 200 && status < 300 && !headers['content-type']?.includes('html')) return reply.body;
    const reason = (await this.#readJson(reply.body, signal))?.error;
    const model = body instanceof Readable ? undefined : body?.model;
    const words = typeof reason === 'string' ? reason : undefined;
    const retryAfter = headers['retry-after'];
    throw (
      this.#access?.failureOf({ status, body: words ?? '', retryAfter }, model) ??
      httpFailure(this.address, status, words, model, retryAfter)
    );
  }

  #send(method: string, path: string, sent: JsonBody | Readable | undefined, signal: AbortSignal): Promise<HttpReply> {
    signal.throwIfAborted();
    const { auth } = this.address;
    const key = this.#access?.key;
    const authorization = key ? `Bearer ${key}` : auth && `Basic ${Buffer.from(auth).toString('base64')}`;
    const body = sent instanceof Readable ? sent : sent && JSON.stringify(sent);
    const headers = {
      ...(authorization && { authorization }),
      ...(typeof body === 'string' && { 'content-type': 'application/json' }),
    };
    const url = new URL(this.address.url + path);
    const connectMs = this.#hasAnswered || this.#access ? CONNECT_MS.later : CONNECT_MS.first;
    const send = goesDirectly(url) ? requestDirectly : request;
    return send(url, { method, headers, body, signal }, connectMs).catch((error) => this.#fail(error, signal));
  }

  async #readJson(body: Readable, signal: AbortSignal): Promise<Record<string, unknown> | undefined> {
    const bytes = await readAtMost(body, MAX_JSON_BYTES).catch((error) => this.#fail(error, signal));
    const value = bytes && parseJson(bytes.toString());
    return isFields(value) ? value : undefined;
  }

  #fail(error: unknown, signal: AbortSignal): never {
    signal.throwIfAborted();
    throw error instanceof Failure ? error : this.#unreachable(error);
  }

  #unreachable(error: unknown): Failure {
    return this.#access?.unreachable(error) ?? connectionFailure(this.address, error);
  }
}

/** Plain HTTP, with no proxy. Every local start comes this way, and undici takes as long to load as Node to start. */
function requestDirectly(url: URL, { body, ...options }: HttpRequest, connectMs: number): Promise<HttpReply> {
  const lookup = url.hostname === 'localhost' ? BOTH_LOOPBACKS : undefined;
  return new Promise((resolve, reject) => {
    // A connection of its own: a pooled one may have been closed by a restart of the server.
    const sent = plainRequest(url, { ...options, agent: false, lookup }, (reply) =>
      resolve({ status: reply.statusCode ?? 0, headers: reply.headers as HttpReply['headers'], body: reply }),
    );
    sent.on('error', reject).once('socket', (socket) => {
      // On a busy machine the timer can fire before a finished connection is noticed, so look once more first.
      const check = (): unknown => setImmediate(() => socket.connecting && sent.destroy(TIMED_OUT));
      const timer = setTimeout(check, connectMs).unref();
      socket.once('lookup', () => timer.refresh()).once('close', () => clearTimeout(timer));
    });
    if (body instanceof Readable) body.on('error', (error) => sent.destroy(error)).pipe(sent);
    else sent.end(body);
  });
}

import { type ClientRequest, request as httpRequest, type IncomingMessage } from 'node:http';
import type { LookupFunction } from 'node:net';
import { Readable } from 'node:stream';
import type { Failure } from '../../core/failure.js';
import type { Refusal } from '../hosted/protocol.js';
import type { OllamaAddress } from './address.js';
import { connectionFailure, httpFailure, notOllama } from './faults.js';

/** A wrong address is told within a second. A server that has answered once is worth waiting for. */
const CONNECT_MS = { first: 700, later: 10_000 };
/** For facts only: a chat may be silent for as long as a load or a long prompt takes. */
const FACTS_MS = 20_000;
const MAX_JSON_BYTES = 16 * 1024 * 1024;

/** Ollama may listen on either loopback address, whatever /etc/hosts lists. */
const bothLoopbacks: LookupFunction = (_host, _options, found) =>
  found(null, [
    { address: '127.0.0.1', family: 4 },
    { address: '::1', family: 6 },
  ]);

type JsonBody = { model?: string } & Record<string, unknown>;

/** For a service that speaks Ollama's format but is not the user's own server, so that other cures apply. */
export interface ServiceAccess {
  key?: string;
  failureOf(refusal: Refusal, model?: string): Failure;
  unreachable(error: unknown): Failure;
}

/** Ollama's HTTP API over node:http, because fetch gives up after five silent minutes and is slow to load. */
export class OllamaServer {
  readonly address: OllamaAddress;
  readonly #access: ServiceAccess | undefined;
  #hasAnswered = false;

  constructor(address: OllamaAddress, access?: ServiceAccess) {
    this.address = address;
    this.#access = access;
  }

  /** The reply to a request that Ollama answers at once. */
  async facts<Reply extends object>(path: string, body: JsonBody | undefined, signal: AbortSignal): Promise<Reply> {
    const response = await this.open(path, body, signal, FACTS_MS);
    const reply = await this.#readJson(response, signal);
    if (!reply) throw notOllama(this.address);
    return reply as Reply;
  }

  /** Sends a file, unless Ollama has it: it would then answer without reading, and break the connection. */
  async upload(path: string, file: Readable, signal: AbortSignal): Promise<void> {
    const known = await this.#send('HEAD', path, undefined, signal).catch((error) => this.#fail(error, signal));
    known.destroy();
    if (known.statusCode !== 200) (await this.open(path, file, signal)).destroy();
  }

  /** Resolves when the headers of a successful reply arrive. Without a body the request is a GET. */
  async open(
    path: string,
    body: JsonBody | Readable | undefined,
    signal: AbortSignal,
    silenceMs?: number,
  ): Promise<IncomingMessage> {
    const response = await this.#send(body ? 'POST' : 'GET', path, body, signal, silenceMs).catch((error) =>
      this.#fail(error, signal),
    );
    this.#hasAnswered = true;
    const status = response.statusCode ?? 0;
    if (status >= 200 && status < 300 && !response.headers['content-type']?.includes('html')) return response;
    const reason = (await this.#readJson(response, signal))?.error;
    const model = body instanceof Readable ? undefined : body?.model;
    const words = typeof reason === 'string' ? reason : undefined;
    const retryAfter = response.headers['retry-after'];
    throw (
      this.#access?.failureOf({ status, body: words ?? '', retryAfter }, model) ??
      httpFailure(this.address, status, words, model, retryAfter)
    );
  }

  async #send(
    method: string,
    path: string,
    body: JsonBody | Readable | undefined,
    signal: AbortSignal,
    silenceMs?: number,
  ): Promise<IncomingMessage> {
    const url = new URL(this.address.url + path);
    const send = url.protocol === 'https:' ? (await import('node:https')).request : httpRequest;
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const request = send(url, {
        method,
        auth: this.address.auth,
        headers: this.#access?.key ? { authorization: `Bearer ${this.#access.key}` } : {},
        // A connection of its own: a pooled one may have been closed by a restart of the server.
        agent: false,
        signal,
        ...(url.hostname === 'localhost' && { lookup: bothLoopbacks, autoSelectFamily: true }),
      });
      request.on('response', resolve).on('error', reject);
      limitConnecting(request, this.#hasAnswered || this.#access ? CONNECT_MS.later : CONNECT_MS.first);
      if (silenceMs) request.setTimeout(silenceMs, () => timeOut(request));
      if (body instanceof Readable) body.on('error', (error) => request.destroy(error)).pipe(request);
      else if (body) request.setHeader('content-type', 'application/json').end(JSON.stringify(body));
      else request.end();
    });
  }

  async #readJson(response: IncomingMessage, signal: AbortSignal): Promise<Record<string, unknown> | undefined> {
    const parts: Buffer[] = [];
    let size = 0;
    try {
      for await (const part of response) {
        size += part.length;
        if (size > MAX_JSON_BYTES) return undefined;
        parts.push(part);
      }
      const value = JSON.parse(Buffer.concat(parts).toString());
      return typeof value === 'object' && value !== null ? value : undefined;
    } catch (error) {
      return error instanceof SyntaxError ? undefined : this.#fail(error, signal);
    }
  }

  #fail(error: unknown, signal: AbortSignal): never {
    signal.throwIfAborted();
    throw this.#access?.unreachable(error) ?? connectionFailure(this.address, error);
  }
}

function limitConnecting(request: ClientRequest, limitMs: number): void {
  request.once('socket', (socket) => {
    // On a busy machine the timer can fire before a finished connection is noticed, so look once more first.
    const check = (): unknown => setImmediate(() => socket.connecting && timeOut(request));
    const timer = setTimeout(check, limitMs).unref();
    socket.once('lookup', () => timer.refresh()).once('close', () => clearTimeout(timer));
  });
}

function timeOut(request: ClientRequest): void {
  request.destroy(Object.assign(new Error('timed out'), { code: 'ETIMEDOUT' }));
}

import { Failure } from '../../core/failure.js';
import { proxiedFetch } from '../../outbound/http.js';
import { isFields, parseJson } from '../../stream/json-value.js';
import type { Service } from '../service.js';
import { connectionFailure, notThisService, refusalFailure, replyCut } from './faults.js';
import { type Link, lateRefusal, type Protocol, type Refusal } from './protocol.js';

const MAX_ERROR_CHARACTERS = 64 * 1024;

/** The SDKs add headers from their vendors' variables, such as OPENAI_CUSTOM_HEADERS. No other server may get those. */
const PLAIN_HEADERS = ['accept', 'content-type', 'user-agent', 'anthropic-version'];

/** One use of an SDK. It sees the HTTP beneath, so that every vendor's errors are read in one way. */
export class Exchange implements Link {
  readonly service: Service;
  readonly signal: AbortSignal;
  readonly #connection = new AbortController();
  readonly #usersSignal: AbortSignal;
  #refusal: Refusal | undefined;
  #fault: Failure | undefined;

  constructor(service: Service, signal: AbortSignal) {
    signal.throwIfAborted();
    this.service = service;
    this.signal = this.#connection.signal;
    this.#usersSignal = signal;
    signal.addEventListener('abort', this.close);
  }

  readonly close = (): void => {
    this.#usersSignal.removeEventListener('abort', this.close);
    this.#connection.abort();
  };

  readonly fetch: typeof fetch = async (url, init) => {
    // A redirect would take the conversation, and some vendors' key header, to a host that nobody agreed to.
    const options = { ...init, headers: this.#headers(init), signal: this.signal, redirect: 'manual' } as const;
    const response = await proxiedFetch(url, options).catch((error: unknown) => {
      this.#fault = error instanceof Failure ? error : connectionFailure(this.service, error);
      throw error;
    });
    const { ok, status, headers } = response;
    if (status >= 400) {
      this.#refusal = { status, body: await startOf(response), retryAfter: headers.get('retry-after') };
    } else if (ok && !headers.get('content-type')?.includes('html')) {
      this.#refusal = await refusalAsSuccess(response);
      if (!this.#refusal) return response;
    } else this.#fault = notThisService(this.service, status);
    throw new Error(`HTTP ${status}`);
  };

  refusalBehind(error: unknown, protocol: Protocol): Refusal | undefined {
    return this.#refusal ?? protocol.refusalIn(error);
  }

  /** What to throw in place of an SDK's error, which may quote the key. */
  explain(error: unknown, protocol: Protocol, model?: string): unknown {
    if (this.#usersSignal.aborted) return this.#usersSignal.reason;
    if (error instanceof Failure) return error;
    const refusal = this.refusalBehind(error, protocol);
    if (refusal) return refusalFailure(this.service, refusal, model);
    return this.#fault ?? (model ? replyCut(this.service) : notThisService(this.service));
  }

  #headers(init: RequestInit | undefined): Headers {
    const { name, format, key } = this.service;
    const given = new Headers(init?.headers);
    if (name === format) return given;
    const headers = new Headers([...given].filter(([header]) => PLAIN_HEADERS.includes(header)));
    if (!key) return headers;
    if (format === 'gemini') headers.set('x-goog-api-key', key.value);
    else headers.set('authorization', `Bearer ${key.value}`);
    // Servers that imitate Anthropic look for one or the other.
    if (format === 'anthropic') headers.set('x-api-key', key.value);
    return headers;
  }
}

/** LM Studio and OpenRouter send some errors with status 200, in place of the stream. */
async function refusalAsSuccess(response: Response): Promise<Refusal | undefined> {
  const { headers } = response;
  const isShort = Number(headers.get('content-length') ?? Number.NaN) <= MAX_ERROR_CHARACTERS;
  if (!isShort || !headers.get('content-type')?.includes('json')) return undefined;
  const body = parseJson(await response.clone().text());
  return isFields(body) && body.error ? lateRefusal(body.error, 400) : undefined;
}

async function startOf({ body }: Response): Promise<string> {
  let text = '';
  try {
    for await (const part of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      text += part;
      if (text.length > MAX_ERROR_CHARACTERS) break;
    }
  } catch {
    // The status says enough.
  }
  return text;
}

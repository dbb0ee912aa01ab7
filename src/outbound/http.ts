import type { LookupAddress } from 'node:dns';
import type { LookupFunction } from 'node:net';
import type { Readable } from 'node:stream';
import type { Dispatcher, ProxyAgent } from 'undici';
import { isLoopback } from '../core/loopback.js';
import type { Environment } from '../core/shell.js';
import { proxyFor } from './proxy.js';

const CONNECT_MS = 30_000;

/** In the bundle, a CommonJS package that is loaded late has only a default export. */
const loadUndici = async (): Promise<typeof import('undici').default> => (await import('undici')).default;

export interface HttpRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Readable;
  signal: AbortSignal;
  /** Holds the proxy variables. */
  environment?: Environment;
  /** The only addresses that the connection may go to. A proxy is given the first in place of the host's name. */
  addresses?: [LookupAddress, ...LookupAddress[]];
  /** Unset, the server may be silent for any time. */
  silenceMs?: number;
}

export interface HttpReply {
  status: number;
  /** Of a repeated header, the first. */
  headers: Record<string, string | undefined>;
  /** Read it to its end, or destroy it. */
  body: Readable;
}

/** One request on a connection of its own, through any proxy. It follows no redirect. */
export async function request(url: URL, options: HttpRequest): Promise<HttpReply> {
  const { method = 'GET', body, signal, environment, addresses, silenceMs = 0 } = options;
  const { Agent, ProxyAgent } = await loadUndici();
  signal.throwIfAborted();
  const proxy = proxyFor(url, environment);
  const target = new URL(url);
  if (proxy && addresses) target.hostname = hostnameOf(addresses[0]);
  const limits = { headersTimeout: silenceMs, bodyTimeout: silenceMs };
  const connection = new AbortController();
  const connect = { timeout: CONNECT_MS, signal: connection.signal };
  const agent =
    proxy && !isLoopback(target.hostname)
      ? new ProxyAgent({ ...limits, ...loginAt(proxy), proxyTls: connect })
      : new Agent({ ...limits, connect: { ...connect, lookup: addresses && alwaysFinds(addresses) } });
  // undici heeds a request's signal only once it is connected.
  const hangUp = (): void => {
    signal.removeEventListener('abort', hangUp);
    void agent.destroy(signal.reason);
    connection.abort();
  };
  signal.addEventListener('abort', hangUp);
  try {
    const [origin, path] = [target.origin, url.pathname + url.search];
    const reply = await agent.request({ origin, path, method, body, headers: { host: url.host, ...options.headers } });
    const headers = Object.entries(reply.headers).map(([name, value]) => [name, [value].flat()[0]]);
    // A body that is destroyed unread reports that as an error.
    reply.body.on('error', () => {}).on('close', hangUp);
    return { status: reply.statusCode, headers: Object.fromEntries(headers), body: reply.body };
  } catch (error) {
    hangUp();
    signal.throwIfAborted();
    throw error;
  }
}

const proxyAgents = new Map<string, Dispatcher>();

/** For the SDKs. Node's own `fetch` ignores the proxy variables. */
export const proxiedFetch: typeof fetch = async (address, init) => {
  const proxy = proxyFor(new URL(address instanceof Request ? address.url : address));
  if (!proxy) return fetch(address, init);
  const dispatcher = proxyAgents.get(proxy.href) ?? new (await loadUndici()).ProxyAgent(loginAt(proxy));
  proxyAgents.set(proxy.href, dispatcher);
  return fetch(address, { ...init, dispatcher } as object);
};

/** undici would leave out a login that has no password. */
function loginAt({ protocol, host, username, password }: URL): ProxyAgent.Options {
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  return { uri: `${protocol}//${host}`, token: username && `Basic ${login}` };
}

function hostnameOf({ address, family }: LookupAddress): string {
  return family === 6 ? `[${address}]` : address;
}

export function alwaysFinds(addresses: [LookupAddress, ...LookupAddress[]]): LookupFunction {
  const [{ address, family }] = addresses;
  return (_hostname, { all }, found) => (all ? found(null, addresses) : found(null, address, family));
}

/** Undefined when there is more than `maxBytes`. */
export async function readAtMost(body: Readable, maxBytes: number): Promise<Buffer | undefined> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of body) {
    size += part.length;
    if (size > maxBytes) return undefined;
    parts.push(part);
  }
  return Buffer.concat(parts);
}

import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { connect, type Socket } from 'node:net';
import { Failure } from '../core/failure.js';
import { isLoopback } from '../core/loopback.js';
import { alwaysFinds } from '../outbound/http.js';
import { proxyFor } from '../outbound/proxy.js';

export type Addresses = [LookupAddress, ...LookupAddress[]];

/** A bare connection to the host of `url`, at these very addresses. Without any, a proxy is given the name. */
export async function openTunnel(url: URL, addresses: Addresses | undefined, signal: AbortSignal): Promise<Socket> {
  const port = Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
  const first = addresses?.[0];
  const host = first ? (first.family === 6 ? `[${first.address}]` : first.address) : url.hostname;
  const proxy = proxyFor(url);
  if (proxy && !isLoopback(host)) return throughProxy(proxy, `${host}:${port}`, signal);
  const lookup = addresses && alwaysFinds(addresses);
  const socket = connect({ host: url.hostname.replace(/^\[|\]$/g, ''), port, lookup, noDelay: true });
  await once(socket, 'connect', { signal }).catch((error: unknown) => {
    socket.destroy();
    throw error;
  });
  return socket;
}

async function throughProxy(proxy: URL, target: string, signal: AbortSignal): Promise<Socket> {
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString('base64');
  const headers = { host: target, ...(proxy.username && { 'proxy-authorization': `Basic ${login}` }) };
  const client = proxy.protocol === 'https:' ? https : http;
  const asking = client.request(proxy.origin, { method: 'CONNECT', path: target, headers, agent: false, signal }).end();
  const [{ statusCode }, socket] = await once(asking, 'connect');
  if (statusCode === 200) return socket;
  socket.destroy();
  const cure = statusCode === 407 ? ', and wants a login, as in http://user:password@host:port' : '';
  throw new Failure('unreachable', `The proxy ${proxy.host} answered HTTP ${statusCode}${cure}.`);
}

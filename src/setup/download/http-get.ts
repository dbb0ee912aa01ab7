import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { codeOf, Failure, messageOf } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import type { SetupContext } from '../context.js';

const MAX_REDIRECTS = 10;
/** A mirror may fetch a large file itself before it sends the first byte. */
const SILENCE_MS = 300_000;
const CONNECT_MS = 30_000;
const MAX_TEXT_BYTES = 8 * 1024 * 1024;

type Network = Pick<SetupContext, 'environment' | 'signal'>;

/** The server was reached, and will not give this file. */
export class Refused extends Failure {
  constructor(url: URL, status: number) {
    super('failed', `${url.host} answered HTTP ${status} for ${url.pathname}.`);
  }
}

/** A GET that follows redirects and honours the proxy variables, which Node's fetch ignores. */
export async function httpGet(address: string, network: Network, headers = {}): Promise<IncomingMessage> {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new Failure('failed', `${address} is not a web address. Correct it under [download] in config.toml.`);
  }
  let url = new URL(address);
  for (let redirects = 0; ; redirects++) {
    const response = await requestOnce(url, network, headers).catch((error) => {
      network.signal.throwIfAborted();
      const cause = messageOf(error) || codeOf(error);
      throw new Failure('unreachable', `Cannot reach ${url.host} (${cause}). Check the network, or set HTTPS_PROXY.`);
    });
    const {
      statusCode: status = 0,
      headers: { location },
    } = response;
    if (status < 300) return response;
    response.destroy();
    if (status >= 500 || status === 429) {
      throw new Failure('unreachable', `${url.host} answered HTTP ${status}. Try again later.`);
    }
    const next = status < 400 && location && redirects < MAX_REDIRECTS ? new URL(location, url) : undefined;
    if (!next || (next.protocol !== 'https:' && next.protocol !== url.protocol)) throw new Refused(url, status);
    url = next;
  }
}

export async function httpGetText(address: string, network: Network): Promise<string> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of await httpGet(address, network)) {
    size += part.length;
    if (size > MAX_TEXT_BYTES) throw new Failure('failed', `${address} is far too long to be a list of files.`);
    parts.push(part);
  }
  return Buffer.concat(parts).toString();
}

export function proxyFor(url: URL, environment: Environment): URL | undefined {
  const variable = (name: string): string | undefined => environment[name] || environment[name.toUpperCase()];
  const proxy = variable(url.protocol === 'https:' ? 'https_proxy' : 'http_proxy');
  const isExempt = ['localhost', '127.0.0.1', '[::1]', ...(variable('no_proxy') ?? '').split(/[\s,]+/)]
    .map((entry) => entry.replace(/^\*?\./, '').toLowerCase())
    .some((entry) => entry === '*' || entry === url.host || `.${url.hostname}`.endsWith(`.${entry}`));
  return proxy && !isExempt ? new URL(proxy.includes('://') ? proxy : `http://${proxy}`) : undefined;
}

async function requestOnce(url: URL, { environment, signal }: Network, headers: object): Promise<IncomingMessage> {
  const proxy = proxyFor(url, environment);
  const tunnel = proxy && (await openTunnel(proxy, url, signal));
  const route = tunnel ? { createConnection: () => tunnel } : { agent: false, timeout: CONNECT_MS };
  const request = clientOf(url).get(url, {
    ...route,
    signal,
    headers: { 'user-agent': 'panemate', host: url.host, ...headers },
  });
  request.setTimeout(SILENCE_MS, () => request.destroy(new Error('it stopped answering')));
  // The listener stays, because an abort in mid-body is reported here too.
  return new Promise((resolve, reject) => request.on('response', resolve).on('error', reject));
}

async function openTunnel(proxy: URL, url: URL, signal: AbortSignal): Promise<Socket> {
  const isSecure = url.protocol === 'https:';
  const target = `${url.hostname}:${url.port || (isSecure ? 443 : 80)}`;
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString('base64');
  const headers = { host: target, ...(proxy.username && { 'proxy-authorization': `Basic ${login}` }) };
  const options = { method: 'CONNECT', path: target, headers, agent: false, signal, timeout: CONNECT_MS };
  const request = clientOf(proxy).request(proxy.origin, options).end();
  request.on('timeout', () => request.destroy(new Error(`the proxy ${proxy.host} does not answer`)));
  const [response, socket] = (await once(request, 'connect')) as [IncomingMessage, Socket];
  socket.setTimeout(0);
  if (response.statusCode !== 200) {
    socket.destroy();
    throw new Error(`the proxy ${proxy.host} answered HTTP ${response.statusCode}`);
  }
  const servername = isIP(url.hostname) ? undefined : url.hostname;
  return isSecure ? connectTls({ socket, host: url.hostname, servername }) : socket;
}

function clientOf(url: URL): typeof http | typeof https {
  return url.protocol === 'https:' ? https : http;
}

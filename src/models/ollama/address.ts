import { isIP } from 'node:net';
import { Failure } from '../../core/failure.js';
import { isLoopback } from '../../core/loopback.js';
import { isOnLocalNetwork, proxyFor } from '../../outbound/proxy.js';

export interface OllamaAddress {
  /** Has no slash at its end, so that `/api/chat` can follow. */
  url: string;
  isLocal: boolean;
  /** `user:password`, for a server behind a proxy. It is kept out of `url`, which messages show. */
  auth?: string;
}

const BARE_PORT = '11434';
const SCHEME_PORTS: Readonly<Record<string, string>> = { http: '80', https: '443' };

/** A server listens on these; a client must name this machine in their place. */
const WILDCARD_HOSTS: Readonly<Record<string, string>> = { '0.0.0.0': '127.0.0.1', '[::]': 'localhost' };

/** Reads `OLLAMA_HOST` by Ollama's own rules, which are not those of a URL. */
export function parseOllamaHost(spelling = ''): OllamaAddress {
  const text = spelling.replace(/^[\s"']+|[\s"']+$/g, '');
  const parts = /^(?:(\w+):\/\/)?(?:([^/]*)@)?([^/]*)(.*)$/s.exec(text === 'ollama.com' ? `https://${text}` : text);
  const [, scheme, auth, hostAndPort = '', path = ''] = parts ?? [];
  const defaultPort = scheme ? SCHEME_PORTS[scheme.toLowerCase()] : BARE_PORT;
  const [host, port] = splitHostAndPort(hostAndPort);
  const isPort = /^\d+$/.test(port) && Number(port) <= 65535;
  const written = `${scheme ?? 'http'}://${host || '127.0.0.1'}:${isPort ? port : defaultPort}${path}`;
  if (!defaultPort || !URL.canParse(written)) {
    const shown = auth ? text.replace(`${auth}@`, '') : text;
    throw new Failure('failed', `${JSON.stringify(shown)} is not an address for Ollama.`, {
      cure: 'Set OLLAMA_HOST to one like 127.0.0.1:11434, or unset it.',
    });
  }
  const url = new URL(written);
  url.hostname = WILDCARD_HOSTS[url.hostname] ?? url.hostname;
  return { url: url.origin + url.pathname.replace(/\/+$/, ''), isLocal: isLoopback(url.hostname), auth };
}

function splitHostAndPort(text: string): [host: string, port: string] {
  // Node's test takes milliseconds to compile, so an address with one colon is spared it.
  if (/:.*:/.test(text) && isIP(text) === 6) return [`[${text}]`, ''];
  const [, host = text, port = ''] = /^(\[.*\]|[^:]*):([^:]*)$/.exec(text) ?? [];
  return [host, port];
}

/** Plain HTTP with no proxy, which could read all of it, and seldom reaches the user's own network. */
export function goesDirectly(url: URL): boolean {
  return url.protocol === 'http:' && (isOnLocalNetwork(url) || !proxyFor(url));
}

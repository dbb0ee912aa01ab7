import { BlockList, isIP } from 'node:net';
import { currentEnvironment } from '../config/environment.js';
import { Failure } from '../core/failure.js';
import { isLoopback } from '../core/loopback.js';
import type { Environment } from '../core/shell.js';

const PRIVATE_RANGES = [
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '100.64.0.0/10',
  '169.254.0.0/16',
  'fc00::/7',
  'fe80::/10',
];
const LOCAL_NAME = /^[^.]+\.?$|\.(?:local|lan|home|corp|internal|localdomain|home\.arpa|ts\.net)\.?$/;
/** Servers print the first two as their address. At a proxy, all three would mean the proxy's own machine. */
const OWN_MACHINE = /^(?:0\.0\.0\.0|\[::\]|(?:.+\.)?localhost\.?)$/;
const CERTIFICATE_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'SSL_CERT_DIR', 'REQUESTS_CA_BUNDLE'];

/** undici's `EnvHttpProxyAgent` would also send loopback, and so a local model's traffic, to the proxy. */
export function proxyFor(url: URL, environment = currentEnvironment()): URL | undefined {
  const name = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = variableOf(name, environment);
  if (!proxy || isLoopback(url.hostname) || OWN_MACHINE.test(url.hostname)) return undefined;
  const exempt = variableOf('NO_PROXY', environment)
    .split(/[\s,]+/)
    .filter(Boolean);
  if (exempt.some((entry) => exempts(entry, url))) return undefined;
  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (URL.canParse(address)) return new URL(address);
  // The value is not quoted, since it may hold a password.
  throw new Failure('usage', `${name} is not an address.`, {
    cure: 'Set it to one like http://proxy.example:3128, or unset it.',
  });
}

/** A sentence to add when `url` could not be reached, or nothing. */
export function proxyAdvice(url: URL, environment?: Environment): string {
  const proxy = proxyFor(url, environment);
  return proxy ? ` The proxy ${proxy.host} is set; to go without it, add ${url.hostname} to NO_PROXY.` : '';
}

/** `fetch` reports a proxy's no as a cancelled request. Only undici's message, among the causes, has the status. */
export function proxyRefusalIn(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const [, status] = /^Proxy response \((\d+)\)/.exec(error.message) ?? [];
  if (!status) return proxyRefusalIn(error.cause);
  const cure = status === '407' ? ', and wants a login, as in http://user:password@host:port' : '';
  return `the proxy answered HTTP ${status}${cure}`;
}

/** Whether the host is, by its address or its name alone, on the user's own machine or network. */
export function isOnLocalNetwork({ hostname }: URL): boolean {
  if (isLoopback(hostname)) return true;
  return isIP(bare(hostname)) ? PRIVATE_RANGES.some((range) => holds(range, hostname)) : LOCAL_NAME.test(hostname);
}

/** What a program needs to go the same way as panemate. A proxy with a login is a secret, and is left out. */
export function proxyVariables(environment: Environment): Record<string, string> {
  const proxies = ['HTTPS_PROXY', 'HTTP_PROXY']
    .map((name) => [name, variableOf(name, environment)] as const)
    .filter(([, value]) => value && !value.includes('@'));
  const exempt = variableOf('NO_PROXY', environment);
  const direct = exempt === '*' ? exempt : [exempt || [], 'localhost,127.0.0.1,::1'].flat().join();
  const routes = proxies.length > 0 ? [...proxies, ['NO_PROXY', direct] as const] : [];
  return Object.fromEntries([
    ...routes.flatMap(([name, value]) => [name, name.toLowerCase()].map((spelling) => [spelling, value])),
    ...CERTIFICATE_VARIABLES.flatMap((name) => (environment[name] ? [[name, environment[name]]] : [])),
  ]);
}

function variableOf(name: string, environment: Environment): string {
  return (environment[name.toLowerCase()] || environment[name] || '').trim();
}

function exempts(entry: string, { protocol, hostname, port }: URL): boolean {
  if (entry === '*' || holds(entry, hostname)) return true;
  const host = `.${entry.replace(/^\*?\./, '').toLowerCase()}`;
  return [hostname, `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`].some((name) =>
    `.${name}`.endsWith(host),
  );
}

/** `range` is an address, or a range such as 10.0.0.0/8. */
function holds(range: string, hostname: string): boolean {
  const [, start = '', prefix] = /^([^/]*)(?:\/(\d+))?$/.exec(range) ?? [];
  const version = isIP(start);
  const [family, bits] = version === 6 ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  if (!version || version !== isIP(bare(hostname)) || Number(prefix) > bits) return false;
  const list = new BlockList();
  list.addSubnet(start, Number(prefix ?? bits), family);
  return list.check(bare(hostname), family);
}

const bare = (hostname: string): string => hostname.replace(/^\[|\]$/g, '');

import { isIP } from 'node:net';
import querystring from 'node:querystring';
import ipaddr from 'ipaddr.js';
import { Failure } from '../core/failure.js';
import { PLACEHOLDER } from '../privacy/secrets/placeholder.js';
import type { SecretVault } from '../privacy/secrets/vault.js';

export const MAX_URL_LENGTH = 2000;
const RANGE_NAMES: Record<string, string> = {
  loopback: 'loopback',
  private: 'private',
  uniqueLocal: 'private',
  carrierGradeNat: 'private',
  linkLocal: 'link-local',
  ipv4Mapped: 'mapped',
};

/** An http or https URL in its one canonical spelling, in which `0x7f.1` has become `127.0.0.1`. */
export function webUrl(text: string, base?: URL): URL {
  if (text.length > MAX_URL_LENGTH) {
    throw new Failure('failed', `A URL may have ${MAX_URL_LENGTH} characters, and this one has ${text.length}.`);
  }
  const given = text.trim();
  const isBareHost = !base && /^(?![a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$)))[^\s/.~]/i.test(given);
  const whole = isBareHost ? `https://${given}` : given;
  if (!URL.canParse(whole, base?.href)) {
    throw new Failure('failed', `"${given}" is not a URL. Give one such as https://example.com/page.`);
  }
  const url = new URL(whole, base);
  if (!isHttp(url)) throw new Failure('failed', `Only http and https pages can be read, not ${url.protocol} ones.`);
  if (url.username || url.password) throw new Failure('failed', 'That URL holds a login. Give it without one.');
  url.hash = '';
  return url;
}

/** The URL as it may leave, with placeholders for its secrets. */
export function urlToSend(address: string, vault: SecretVault, allowedHosts: readonly string[]): URL {
  // Before it is parsed, which changes the case of a host and escapes a path: either would disguise a secret.
  const { text } = vault.redact(address);
  const unescaped = vault.redact(querystring.unescape(text));
  const url = webUrl(unescaped.count > 0 ? unescaped.text : text);
  if (url.host.match(PLACEHOLDER)) throw new Failure('failed', "That URL's host holds a secret, so it was not read.");
  checkHost(url, allowedHosts);
  return url;
}

export function isHttp({ protocol }: URL): boolean {
  return protocol === 'http:' || protocol === 'https:';
}

/** Why `url` may not be reached at `address`, if it may not. */
function addressRefusal(url: URL, address: string, allowedHosts: readonly string[]): Failure | undefined {
  const kind = nonPublicKind(address);
  if (!kind || isAllowed(url, allowedHosts)) return undefined;
  return new Failure(
    'failed',
    `${url.host} is at a ${kind} address (${address}), so it was not read. ` +
      `The user can allow it with allow_hosts = ["${url.host}"] under [web] in config.toml.`,
  );
}

/** Of the addresses that DNS gave for `url`, those that may be used, or else why none may. */
export function usableAddresses<Found extends { address: string }>(
  url: URL,
  found: readonly Found[],
  allowedHosts: readonly string[],
): [Found, ...Found[]] | Failure {
  const refusals = found.map(({ address }) => addressRefusal(url, address, allowedHosts));
  const [first, ...rest] = found.filter((_, index) => !refusals[index]);
  return first ? [first, ...rest] : (refusals[0] ?? new Failure('failed', `${url.host} has no address.`));
}

/** Refuses what the URL alone gives away. It looks up no name, since that would tell a DNS server of it. */
export function checkHost(url: URL, allowedHosts: readonly string[]): void {
  const address = /(?:^|\.)localhost\.?$/.test(url.hostname) ? '127.0.0.1' : url.hostname.replace(/^\[|\]$/g, '');
  const refusal = isIP(address) ? addressRefusal(url, address, allowedHosts) : undefined;
  if (refusal) throw refusal;
}

export const isPublic = (address: string): boolean => !nonPublicKind(address);

function nonPublicKind(address: string): string | undefined {
  if (!ipaddr.isValid(address)) return 'malformed';
  const parsed = ipaddr.parse(address);
  const range = parsed.range();
  // A network with only IPv6 reaches every IPv4 site through this prefix.
  if (range === 'rfc6052' && parsed.match(ipaddr.parseCIDR('64:ff9b::/96'))) {
    return nonPublicKind(parsed.toByteArray().slice(12).join('.'));
  }
  const isAssigned = parsed.kind() === 'ipv4' || parsed.match(ipaddr.parseCIDR('2000::/3'));
  return range === 'unicast' && isAssigned ? undefined : (RANGE_NAMES[range] ?? 'reserved');
}

export function isAllowed(url: URL, allowedHosts: readonly string[]): boolean {
  return allowedHosts.some((entry) => {
    const allowed = new URL(`${url.protocol}//${entry}`);
    return /:\d+$/.test(entry) ? allowed.host === url.host : allowed.hostname === url.hostname;
  });
}

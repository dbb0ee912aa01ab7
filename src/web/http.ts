import dns from 'node:dns/promises';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate, inflateRaw } from 'node:zlib';
import type { WebSettings } from '../config/sections/web.js';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import { type HttpReply, type HttpRequest, readAtMost, request } from '../outbound/http.js';
import { isOnLocalNetwork, proxyAdvice, proxyFor } from '../outbound/proxy.js';
import { checkHost, isAllowed, isPublic, usableAddresses } from './address.js';

const MAX_MB = 5;
const MAX_BYTES = MAX_MB * 1024 * 1024;
const HEADERS = { 'user-agent': 'Mozilla/5.0 (compatible; panemate)', 'accept-encoding': 'gzip, deflate, br' };

/** What every step on the web works with. */
export interface Visit {
  settings: WebSettings;
  signal: AbortSignal;
}

export interface Outgoing {
  headers?: Record<string, string>;
  /** Makes it a POST. */
  form?: Record<string, string>;
  /** The user's settings name this address, so it may be a private one. */
  isConfigured?: boolean;
}

/** Runs an exchange with `url` under the time limit, and words a network's errors. */
export async function withinTime<T>(url: URL, visit: Visit, work: (timed: Visit) => Promise<T>): Promise<T> {
  const { timeout } = visit.settings;
  const ending = new AbortController();
  const end = (): void => ending.abort();
  const timer = setTimeout(end, timeout * 1000);
  try {
    return await work({ ...visit, signal: AbortSignal.any([visit.signal, ending.signal]) });
  } catch (error) {
    visit.signal.throwIfAborted();
    if (error instanceof Failure) throw error;
    const message = ending.signal.aborted
      ? `${url.host} took more than ${timeout} s. Try later, or raise timeout under [web] in config.toml.`
      : `The connection to ${url.host} failed (${messageOf(error) || codeOf(error)}). Check the URL and the network.`;
    throw new Failure('unreachable', message + proxyAdvice(url));
  } finally {
    clearTimeout(timer);
    end();
  }
}

/** One request. It follows no redirect, and shares no connection, so each is checked by itself. */
export async function send(url: URL, visit: Visit, { headers, form, isConfigured }: Outgoing): Promise<HttpReply> {
  return request(url, {
    method: form ? 'POST' : 'GET',
    headers: { ...HEADERS, ...headers, ...(form && { 'content-type': 'application/x-www-form-urlencoded' }) },
    body: form && new URLSearchParams(form).toString(),
    addresses: isConfigured ? undefined : await checkedAddresses(url, visit),
    signal: visit.signal,
  });
}

/**
 * The connection goes to these very addresses, so a name cannot change its answer in between. There are none where a
 * proxy is given the name, as many insist on: over https the certificate then keeps that name from leading inside.
 */
export async function checkedAddresses(url: URL, { settings, signal }: Visit): Promise<HttpRequest['addresses']> {
  signal.throwIfAborted();
  checkHost(url, settings.allow_hosts);
  const hasProxy = proxyFor(url) !== undefined;
  const isSecure = url.protocol === 'https:';
  const found = await Promise.race([
    // Behind a proxy, a machine often cannot look up outside names.
    dns
      .lookup(url.hostname.replace(/^\[|\]$/g, ''), { all: true, order: 'ipv4first' })
      .catch((error) => (hasProxy ? [] : Promise.reject(error))),
    once(signal, 'abort').then(() => Promise.reject(signal.reason)),
  ]);
  if (found.length === 0 && hasProxy) {
    if (isAllowed(url, settings.allow_hosts) || (isSecure && !isOnLocalNetwork(url))) return undefined;
    throw new Failure(
      'failed',
      `${url.host} cannot be looked up here, and the proxy might lead it to a private address, so it was not read. ` +
        `${isSecure ? 'The' : 'Try https, or the'} user can allow it with allow_hosts = ["${url.host}"] under [web] in config.toml.`,
    );
  }
  const usable = usableAddresses(url, found, settings.allow_hosts);
  if (usable instanceof Failure) throw usable;
  return hasProxy && isSecure && found.every(({ address }) => isPublic(address)) ? undefined : usable;
}

/** The unpacked body. The limit holds both before and after unpacking. */
export async function readBody({ headers, body }: HttpReply, url: URL): Promise<Buffer> {
  const tooLarge = new Failure('failed', `${url.host} sent more than the limit of ${MAX_MB} MB. Try a smaller page.`);
  const packed = Number(headers['content-length']) > MAX_BYTES ? undefined : await readAtMost(body, MAX_BYTES);
  if (!packed) throw tooLarge;
  const encoding = headers['content-encoding']?.toLowerCase();
  return unpack(packed, encoding).catch((error: unknown) => {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge;
    throw new Failure('failed', `${url.host} sent ${encoding} data that cannot be unpacked. Try another page.`);
  });
}

async function unpack(body: Buffer, encoding: string | undefined): Promise<Buffer> {
  const limit = { maxOutputLength: MAX_BYTES };
  if (body.length === 0) return body;
  if (encoding === 'gzip' || encoding === 'x-gzip') return promisify(gunzip)(body, limit);
  if (encoding === 'br') return promisify(brotliDecompress)(body, limit);
  // Servers differ on whether `deflate` has a zlib header.
  if (encoding === 'deflate') return promisify(body.readUInt8(0) % 16 === 8 ? inflate : inflateRaw)(body, limit);
  return body;
}

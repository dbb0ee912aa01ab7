import dns from 'node:dns';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate, inflateRaw } from 'node:zlib';
import type { WebSettings } from '../config/sections/web.js';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import { checkHost, usableAddresses } from './address.js';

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
    throw new Failure('unreachable', message);
  } finally {
    clearTimeout(timer);
    end();
  }
}

/** One request. It follows no redirect, and shares no connection, so each is checked by itself. */
export async function send(url: URL, { settings, signal }: Visit, outgoing: Outgoing): Promise<IncomingMessage> {
  const { headers, form, isConfigured } = outgoing;
  signal.throwIfAborted();
  if (!isConfigured) checkHost(url, settings.allow_hosts);
  const request = (url.protocol === 'https:' ? https : http).request(url, {
    method: form ? 'POST' : 'GET',
    headers: { ...HEADERS, ...headers, ...(form && { 'content-type': 'application/x-www-form-urlencoded' }) },
    lookup: isConfigured ? undefined : checkedLookup(url, settings.allow_hosts),
    agent: false,
    signal,
  });
  return new Promise((resolve, reject) => {
    request.on('response', resolve).on('error', reject);
    // A reply that switches protocols gives neither of those.
    request.on('close', () => reject(new Error('it gave no page')));
    request.end(form && new URLSearchParams(form).toString());
  });
}

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
function checkedLookup(url: URL, allowedHosts: readonly string[]): LookupFunction {
  return (hostname, options, done) => {
    dns.lookup(hostname, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const usable = usableAddresses(url, found, allowedHosts);
      if (usable instanceof Failure) return done(usable, []);
      return options.all ? done(null, usable) : done(null, usable[0].address, usable[0].family);
    });
  };
}

/** The unpacked body. The limit holds both before and after unpacking. */
export async function readBody(response: IncomingMessage, url: URL): Promise<Buffer> {
  const tooLarge = new Failure('failed', `${url.host} sent more than the limit of ${MAX_MB} MB. Try a smaller page.`);
  if (Number(response.headers['content-length']) > MAX_BYTES) throw tooLarge;
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of response) {
    size += part.length;
    if (size > MAX_BYTES) throw tooLarge;
    parts.push(part);
  }
  const encoding = response.headers['content-encoding']?.toLowerCase();
  return unpack(Buffer.concat(parts), encoding).catch((error: unknown) => {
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

import { Failure } from '../core/failure.js';
import type { HttpReply } from '../outbound/http.js';
import { webUrl } from './address.js';
import { bodyText } from './body-text.js';
import { inThread } from './html/thread.js';
import { readBody, send, type Visit, withinTime } from './http.js';

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const ACCEPT = 'text/html, application/xhtml+xml, text/*;q=0.9, application/json;q=0.9, */*;q=0.1';
const TEXT_TYPE = /^text\/|[/+-](?:json|ndjson|xml|yaml|toml|javascript|sh|shellscript|sql)$/;
/** Servers say this of any file that they do not know, a README among them. */
const UNKNOWN_TYPE = /^(?:\w+\/octet-stream)?$/;

export interface Page {
  url: URL;
  text: string;
}

/** A redirect to another host, which is not followed, since it needs a consent of its own. */
export interface Move {
  movedTo: URL;
  redirects: number;
}

/** `redirects` counts those that led here. */
export async function readPage(url: URL, visit: Visit, redirects = 0): Promise<Page | Move> {
  const found = await withinTime(url, visit, (timed) => download(url, timed, redirects));
  if ('movedTo' in found || !found.isHtml) return found;
  return { url: found.url, text: await inThread('pageMarkdown', [found.text, found.url.href], visit) };
}

async function download(url: URL, visit: Visit, redirects: number): Promise<(Page & { isHtml: boolean }) | Move> {
  const response = await send(url, visit, { headers: { accept: ACCEPT } });
  const { status, headers } = response;
  if (REDIRECTS.includes(status) && headers.location) {
    response.body.destroy();
    if (redirects >= MAX_REDIRECTS) {
      throw new Failure('failed', `${url.host} redirects more than ${MAX_REDIRECTS} times. Try another page.`);
    }
    const next = webUrl(Buffer.from(headers.location, 'latin1').toString(), url);
    return next.host === url.host ? download(next, visit, redirects + 1) : { movedTo: next, redirects: redirects + 1 };
  }
  // 202 is how several firewalls serve their challenge.
  if (status >= 300 || status === 202) {
    const cause = [202, 401, 403, 429].includes(status) ? ': the site blocked the request, or wants a login' : '';
    throw new Failure('failed', `${url.href} answered HTTP ${status}${cause}. Try another page.`);
  }
  return { url, ...(await textOf(response, url)) };
}

async function textOf(response: HttpReply, url: URL): Promise<{ text: string; isHtml: boolean }> {
  const { 'content-type': contentType = '', 'content-length': length } = response.headers;
  const type = contentType.replace(/;.*/, '').trim().toLowerCase();
  const isUnknown = UNKNOWN_TYPE.test(type);
  const text = isUnknown || TEXT_TYPE.test(type) ? bodyText(await readBody(response, url), contentType) : undefined;
  if (text === undefined) {
    const facts = [type || 'no stated type', length && `${length} bytes`].filter(Boolean).join(', ');
    throw new Failure('failed', `${url.href} is a binary file (${facts}), so it is not shown. Try a page of text.`);
  }
  return { text, isHtml: isUnknown ? /^\s*<(?:!doctype html|html)/i.test(text) : /\/x?html/.test(type) };
}

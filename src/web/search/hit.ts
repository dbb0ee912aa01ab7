import { isHttp, MAX_URL_LENGTH } from '../address.js';

const MAX_HITS = 8;
const MAX_TITLE = 120;
const MAX_SNIPPET = 300;
const WRAPPER_BASE = 'https://duckduckgo.com/';

export interface Hit {
  title: string;
  url: string;
  snippet: string;
}

/** The first few distinct pages, unwrapped and without the ads. */
export function tidyHits(hits: readonly Hit[]): Hit[] {
  const byUrl = new Map<string, Hit>();
  for (const { title, url: link, snippet } of hits) {
    const url = targetOf(link);
    if (!url || byUrl.has(url)) continue;
    byUrl.set(url, { url, title: shorten(title, MAX_TITLE), snippet: shorten(snippet, MAX_SNIPPET) });
    if (byUrl.size === MAX_HITS) break;
  }
  return [...byUrl.values()];
}

export function isDuckDuckGo({ hostname }: URL): boolean {
  return /(?:^|\.)duckduckgo\.com$/.test(hostname);
}

function targetOf(link: string): string | undefined {
  if (!link.includes('/') || !URL.canParse(link, WRAPPER_BASE)) return undefined;
  const url = new URL(link, WRAPPER_BASE);
  const wrapped = isDuckDuckGo(url) && url.searchParams.get('uddg');
  if (wrapped) return targetOf(wrapped);
  const isAd = isDuckDuckGo(url) ? url.pathname === '/y.js' : /\bbing\.com\/aclick$/.test(url.host + url.pathname);
  return isHttp(url) && !isAd && url.href.length <= MAX_URL_LENGTH ? url.href : undefined;
}

function shorten(text: string, most: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > most ? `${line.slice(0, most)}...` : line;
}

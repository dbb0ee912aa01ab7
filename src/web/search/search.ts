import type { WebSettings } from '../../config/sections/web.js';
import { Failure } from '../../core/failure.js';
import type { Visit } from '../http.js';
import { type Hit, isDuckDuckGo, tidyHits } from './hit.js';
import { searchSearxng } from './searxng.js';

/** DuckDuckGo's own limit. */
const MAX_QUERY_LENGTH = 499;

export function checkQuery(query: string): void {
  if (!query.trim()) throw new Failure('failed', 'The query is empty. Give a few keywords.');
  if (query.length <= MAX_QUERY_LENGTH) return;
  throw new Failure(
    'failed',
    `A query may have ${MAX_QUERY_LENGTH} characters, and this one has ${query.length}. Give a few keywords.`,
  );
}

/** Every host that may get a query, so that consent does not carry over to another service. */
export function searchDestination(settings: WebSettings): string {
  const { searxng_url, duckduckgo_url, duckduckgo_links_url, duckduckgo_html_url, duckduckgo_lite_url } = settings;
  if (searxng_url) return new URL(searxng_url).host;
  const hosts = [duckduckgo_url, duckduckgo_links_url, duckduckgo_html_url, duckduckgo_lite_url]
    .map((address) => new URL(address))
    .map((url) => (isDuckDuckGo(url) ? 'duckduckgo.com' : url.host));
  return [...new Set(hosts)].join(' and ');
}

export async function searchWeb(query: string, visit: Visit, stateFolder?: string): Promise<Hit[]> {
  checkQuery(query);
  const { searxng_url } = visit.settings;
  if (searxng_url) return tidyHits(await searchSearxng(query, searxng_url, visit));
  const { searchDuckDuckGo } = await import('./duckduckgo.js');
  return tidyHits(await searchDuckDuckGo(query, visit, stateFolder));
}

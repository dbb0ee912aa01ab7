import { Agent, createServer } from 'node:http';
import { duplexPair } from 'node:stream';
import scrape from 'duck-duck-scrape';
import { inThread } from '../html/thread.js';
import type { Visit } from '../http.js';
import type { Hit } from './hit.js';
import { askService, blocked, unreadable } from './service.js';

const BLOCK_SIGN = /DDG\.deep\.anomalyDetectionBlock|id=["']challenge-form/;

/** Searches through duck-duck-scrape. */
export async function searchByScraper(query: string, visit: Visit, headers: Record<string, string>): Promise<Hit[]> {
  const { duckduckgo_url: front, duckduckgo_links_url: links } = visit.settings;
  let fault: unknown;
  const agent = relay(async (wanted) => {
    const url = new URL(wanted.hostname.startsWith('links.') ? links : front);
    url.search = wanted.search;
    try {
      const text = await askService(url, visit, { headers });
      if (BLOCK_SIGN.test(text)) throw blocked('a challenge page');
      return text;
    } catch (error) {
      fault = error;
      return '';
    }
  });
  // As a proxy's client it speaks plain HTTP, and names the whole URL that it wants.
  const options = { agent, proxy: 'http://relay.invalid', use_proxy_from_env_var: false, open_timeout: 0 };
  try {
    const { results, noResults } = await scrape.search(query, undefined, options);
    // When nothing is found, the one entry may be a link to another search engine.
    const found = noResults ? [] : results.filter(({ title, url }) => url && title !== 'EOF');
    const fragments = found.flatMap(({ title = '', rawDescription = '' }) => [title, rawDescription]);
    const texts = await inThread('plainTexts', [fragments], visit);
    return found.map(({ url }, index) => ({ url, title: texts[2 * index] ?? '', snippet: texts[2 * index + 1] ?? '' }));
  } catch {
    throw fault ?? unreadable();
  } finally {
    agent.destroy();
  }
}

/**
 * An agent whose requests are answered in memory. The library has fixed URLs, no limit on size, and hides the HTTP
 * status, so it is given no connection of its own.
 */
function relay(answer: (wanted: URL) => Promise<string>): Agent {
  const server = createServer(async (request, response) => {
    const text = await answer(new URL(request.url ?? ''));
    response.setHeader('content-type', 'text/plain; charset=utf-8').end(text);
  });
  return Object.assign(new Agent(), {
    createConnection() {
      const [near, far] = duplexPair();
      server.emit('connection', far);
      return near;
    },
  });
}

import { join } from 'node:path';
import scrapeParts from 'duck-duck-scrape/lib/util.js';
import * as z from 'zod';
import { Failure } from '../../core/failure.js';
import { readStateFile, writeStateFile } from '../../store/state-file.js';
import { inThread } from '../html/thread.js';
import type { Visit } from '../http.js';
import type { Hit } from './hit.js';
import { askService, blocked, unreadable } from './service.js';

/** The script that the library reads is the most guarded, and a refused request looks like a robot's. */
const ROUTES = ['html', 'lite', 'duck-duck-scrape'] as const;
/** A block is lifted in time, so the first route gets another chance. */
const REMEMBERED_MS = 24 * 60 * 60 * 1000;
const headers = scrapeParts.COMMON_HEADERS;

type Route = (typeof ROUTES)[number];

const routeFile = z.object({ version: z.literal(1), route: z.enum(ROUTES), since: z.number() });

/** Tries each route once, starting with the one that last worked. */
export async function searchDuckDuckGo(query: string, visit: Visit, stateFolder?: string): Promise<Hit[]> {
  const path = stateFolder && join(stateFolder, 'web-search.json');
  const saved = path ? readStateFile(path, routeFile) : undefined;
  const first = saved && Math.abs(Date.now() - saved.since) < REMEMBERED_MS ? saved.route : ROUTES[0];
  const faults: string[] = [];
  for (const route of new Set([first, ...ROUTES])) {
    try {
      const hits = await searchBy(route, query, visit);
      // A read-only home must not cost the results.
      if (path && route !== first) await writeStateFile(path, { version: 1, route, since: Date.now() }).catch(() => {});
      return hits;
    } catch (error) {
      visit.signal.throwIfAborted();
      if (!(error instanceof Failure)) throw error;
      faults.push(`${route}: ${error.message}`);
    }
  }
  const advice = 'The search failed. Try later, or set searxng_url under [web] in config.toml.';
  throw new Failure('failed', `DuckDuckGo could not be searched.\n${faults.join('\n')}\n${advice}`);
}

async function searchBy(route: Route, query: string, visit: Visit): Promise<Hit[]> {
  if (route === 'duck-duck-scrape') return (await import('./scraper.js')).searchByScraper(query, visit, headers);
  const url = new URL(visit.settings[`duckduckgo_${route}_url`]);
  const form = { q: query, b: '', kl: 'wt-wt' };
  const html = await askService(url, visit, { form, headers: { ...headers, referer: `${url.origin}/` } });
  const page = await inThread('resultsPage', [html], visit);
  if (page === 'blocked') throw blocked('a challenge page');
  if (page === 'unknown') throw unreadable();
  return page;
}

import * as z from 'zod';
import { Failure } from '../../core/failure.js';
import type { Visit } from '../http.js';
import type { Hit } from './hit.js';
import { askService, unreadable } from './service.js';

const text = z.string().catch('');
const answerSchema = z.object({
  results: z.array(z.object({ url: text, title: text, content: text })),
  unresponsive_engines: z.array(z.array(z.unknown())).catch([]),
});

export async function searchSearxng(query: string, address: string, visit: Visit): Promise<Hit[]> {
  const url = new URL(address);
  url.pathname = url.pathname.replace(/(?:\/search)?\/?$/, '/search');
  url.searchParams.set('q', query);
  url.searchParams.set('format', 'json');
  try {
    return hitsIn(await askService(url, visit, { headers: { accept: 'application/json' } }));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const advice = "Check searxng_url in config.toml, and that the server's search.formats lists json.";
    throw new Failure('failed', `SearXNG at ${url.host} could not be searched: ${error.message}\n${advice}`);
  }
}

function hitsIn(json: string): Hit[] {
  const { results, unresponsive_engines: silent } = parseAnswer(json);
  if (results.length === 0 && silent.length > 0) {
    const engines = silent.map((engine) => engine.slice(0, 2).join(': ')).join(', ');
    throw new Failure('failed', `its engines are blocked or down (${engines})`);
  }
  return results.map(({ url, title, content }) => ({ url, title, snippet: content }));
}

function parseAnswer(json: string): z.output<typeof answerSchema> {
  try {
    return answerSchema.parse(JSON.parse(json));
  } catch {
    throw unreadable();
  }
}

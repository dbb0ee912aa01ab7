import { environmentOf } from '../../agent/gate/locate.js';
import type { Job } from '../../agent/job.js';
import type { TurnScope } from '../../agent/scope.js';
import { searchHistory } from './search.js';

const RECALLS = /^\W*(?:what|which|how did|when|find|show|search|grep|look|check|remind)\b/i;
const WANTS_MORE = /\b(?:why|fail\w*|errors?|wrong|means?|does|then|size|file is|clear|delete)\b/i;
const ASKING = new Set(
  `a again ago an and atuin bash before check command commands day days did do earlier exact find fish flag flags for from
  grep history how i in is it last liner look me month months morning my of on one option options other ran remind run search
  shell show that the this through time to type typed use used was week weeks were what when which with year yesterday zsh
  monday tuesday wednesday thursday friday saturday sunday`.split(/\s+/),
);
const MAX_WORDS = 3;

/** A small model that is offered the tool greps some log instead. So the search is made for it, on the usual card. */
export async function recallJob(request: string, scope: TurnScope): Promise<Job | undefined> {
  if (!RECALLS.test(request) || WANTS_MORE.test(request) || !scope.environment) return undefined;
  const all = request.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{N}_./:@]+(?<![.:])/gu) ?? [];
  const named = all.filter((word) => !ASKING.has(word)).slice(0, MAX_WORDS);
  const environment = { ...scope.environment, ...(await environmentOf(scope)) };
  for (const words of named.length > 1 ? [named, ...named.map((word) => [word])] : named.map((word) => [word])) {
    const { matches } = await searchHistory(words, 1, environment, scope.vault);
    const search = { name: 'search_history', args: { words: words.join(' ') } };
    if (matches.length > 0) return { lead: async ({ call }) => (await call(search)).stop };
  }
  return undefined;
}

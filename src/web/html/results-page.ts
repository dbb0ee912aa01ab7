import type { Hit } from '../search/hit.js';
import { parseDocument, textIn } from './dom.js';

const LINK = 'a.result__a, a.result-link';
const SNIPPET = '.result__snippet, .result-snippet';
const AD = '.result--ad, .result-sponsored';
const CHALLENGE = '#challenge-form, [class*=anomaly-modal], form[action*=anomaly]';

/** Reads DuckDuckGo's html or lite page. It has no results only when it says so. */
export function resultsPage(html: string): Hit[] | 'blocked' | 'unknown' {
  const { body } = parseDocument(html);
  if (body.querySelector(CHALLENGE)) return 'blocked';
  const hits: Hit[] = [];
  let current: Hit | undefined;
  for (const element of body.querySelectorAll(`${LINK}, ${SNIPPET}`)) {
    if (element.closest(AD)) current = undefined;
    else if (element.matches(LINK)) {
      current = { title: textIn(element), url: element.getAttribute('href') ?? '', snippet: '' };
      hits.push(current);
    } else if (current) current.snippet ||= textIn(element);
  }
  const saysNone = body.querySelector('.no-results') || /\bNo (?:more )?results\b/.test(textIn(body));
  return hits.length > 0 || saysNone ? hits : 'unknown';
}

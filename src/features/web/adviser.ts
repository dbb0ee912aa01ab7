import type { Adviser } from '../../agent/adviser.js';

const NOT_A_PLACE = String.raw`(?![\w/-]|\.\w| (?:folder|dir|root|server|app|service|container|config|log|connection|help))`;
const NEEDS_WEB = [
  new RegExp(String.raw`\b(?:search|browse|check|ask) (?:on )?(?:the (?:web|internet)|online)${NOT_A_PLACE}`, 'i'),
  new RegExp(
    String.raw`\b(?:search|look|find|research|read)\b.{0,80} (?:on|from) the (?:web|internet)${NOT_A_PLACE}`,
    'i',
  ),
  /\b(?:search|look(?:ing)? (?:\w+ )?up|research)\b.{0,80}(?<!\b(?:is|are|be)) online\b/i,
  /\b(?:web|internet|online)[ _]search\b|\bweb_read\b/i,
  /(?:^|\b(?:please|you|and) )(?:google|duckduckgo) (?:it|that|this|for|how|what|why|the)\b/i,
  /\b(?:search|ask) (?:on )?(?:google|duckduckgo|stack ?overflow|wikipedia)\b/i,
  /\b(?:what|which)\b.{0,20}\b(?:latest|newest) (?:[\w.+-]+ ){0,3}(?:version|release)\b(?!.*\b(?:installed|here|I have|this)\b)/i,
  /\b(?:latest|today's) news\b/i,
];
/** Each pattern here needs one of these words. Looking for them first spares most requests the time to compile it. */
const CUE = /web|internet|online|google|duckduckgo|overflow|wikipedia|latest|newest|news|http/;
const PAGE = /\bhttps?:\/\/(?!localhost\b|127\.|\[::1\]|0\.0\.0\.0)\S+/i;
const ASKS_ABOUT_PAGE =
  /^\s*$|\b(?:read|summar\w+|tl;?dr|explain|translate|says?|according to|look at|see|follow|page|article|docs|guide|what(?:'s| is) (?:on|at|in))\b/i;
/** There the URL is an argument of a command. */
const USES_URL = /\b(?:curl|wget|clone|download|remote|ping)\b/i;
/** A request stands before or after what is pasted with it. */
const ENDS = 1000;

export function needsWeb(request: string): boolean {
  const text = request.length > 2 * ENDS ? `${request.slice(0, ENDS)}\n${request.slice(-ENDS)}` : request;
  if (!CUE.test(text.toLowerCase())) return false;
  const words = text.replace(PAGE, '');
  const isAboutPage = words !== text && ASKS_ABOUT_PAGE.test(words) && !USES_URL.test(words);
  return isAboutPage || NEEDS_WEB.some((pattern) => pattern.test(words));
}

export const webAdviser: Adviser = {
  forRequest: async (request) => (needsWeb(request) ? { tools: ['web'] } : undefined),
};

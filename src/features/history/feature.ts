import { SearchHistory } from '../../../tools/search-history.js';
import type { Feature } from '../../agent/feature.js';

const ABOUT_PAST_COMMANDS = [
  /\b(?:search|grep|check|look (?:in|through)) (?:the )?history\b/i,
  /\b(?:what|which|find|show)\b.{0,60}\bI (?:ran|used|typed)\b.{0,60}\b(?:last|yesterday|ago|earlier|before|the other day|this morning)\b/i,
  /\b(?:command|one-liner)\b.{0,40}\bfrom (?:yesterday|last (?:week|month|time|\w+day)|the other day|this morning)\b/i,
  /\b(?:my|shell|command|bash|zsh|fish|atuin) history\b/i,
  /\b(?:command|one-liner|flags?|options?)\b.{0,40}\b(?:did I|I) (?:last )?(?:ran|used|typed|(?<=did I (?:last )?)(?:run|use|type))\b(?! just)/i,
  /\b(?:how|when|what) did I\b.{0,80}\b(?:last|yesterday|ago|earlier|before|the other day)\b/i,
];

/** Each of those needs one of these words. Looking for them first spares most requests the time to compile it. */
const CUE = /history|\bi |from /;

export const history: Feature = {
  tools: [SearchHistory],
  start: () => ({
    advisers: [
      {
        async forRequest(request, _place, scope) {
          const isAsked = CUE.test(request.toLowerCase()) && ABOUT_PAST_COMMANDS.some((sign) => sign.test(request));
          if (!isAsked) return undefined;
          const needsLead = scope.models.current?.isSmall && scope.thread.offeredTools.canHave('search_history');
          const job = needsLead ? await (await import('./recall.js')).recallJob(request, scope) : undefined;
          return { tools: ['search_history'], job };
        },
      },
    ],
    capabilities: { history: async (call) => (await import('./capabilities.js')).capabilities(call) },
  }),
};

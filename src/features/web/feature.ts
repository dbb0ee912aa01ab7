import { WebRead } from '../../../tools/web-read.js';
import { WebSearch } from '../../../tools/web-search.js';
import type { Feature } from '../../agent/feature.js';
import { webAdviser } from './adviser.js';

export const web: Feature = {
  tools: [WebSearch, WebRead],
  start: ({ settings }) => ({
    advisers: [webAdviser],
    capabilities: { web: async (call) => (await import('./capabilities.js')).capabilities(call) },
    withheldTools: () => (settings.offline ? ['web'] : []),
  }),
};

import { ReadPane } from '../../../tools/read-pane.js';
import type { Feature } from '../../agent/feature.js';

export const desk: Feature = {
  tools: [ReadPane],
  start({ panes }) {
    // Until other panes have mattered, not even the group's name is worth a token.
    let hasMattered = false;
    const withheldTools = (): string[] => (hasMattered ? [] : ['panes']);
    if (!panes) return { withheldTools };
    return {
      withheldTools,
      advisers: [
        {
          async forRequest(request, _, scope) {
            const advice = await (await import('./advice.js')).adviseOn(request, panes, scope);
            hasMattered ||= advice?.tools !== undefined;
            return advice;
          },
        },
      ],
      capabilities: { panes: async (call) => (await import('./capabilities.js')).capabilities(panes, call) },
    };
  },
};

import type { Feature } from '../../agent/feature.js';
import { mayConvert } from '../../convert/cue.js';

export const convert: Feature = {
  start: () => ({
    advisers: [
      {
        forRequest: async (request, place, scope, piped) =>
          !piped && mayConvert(request) ? (await import('./advice.js')).advise(request, place, scope) : undefined,
      },
    ],
  }),
};

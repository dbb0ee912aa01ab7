import type { Feature } from '../../agent/feature.js';

export const facts: Feature = {
  start: () => ({
    advisers: [
      {
        forRequest: async (request, place, scope) =>
          (await import('./advice.js')).adviseWithFacts(request, place, scope),
      },
    ],
  }),
};

import type { Feature } from '../../agent/feature.js';

export const facts: Feature = {
  start: () => ({
    advisers: [{ forRequest: async (...asked) => (await import('./advice.js')).adviseWithFacts(...asked) }],
  }),
};

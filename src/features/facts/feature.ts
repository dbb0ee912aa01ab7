import type { Feature } from '../../agent/feature.js';
import { mayNeedFacts } from '../../facts/cues.js';

export const facts: Feature = {
  start: () => ({
    advisers: [
      {
        // Asking the shell for its exports takes a key, which could land in the command that the user is starting.
        foresee: async (place, scope) =>
          (await import('./advice.js')).adviseWithFacts('why?', place, scope, scope.environment ?? {}),
        forRequest: async (request, place, scope) =>
          place.cwd && !place.remote && mayNeedFacts(request, place.cwd, scope.thread.failures.open[0]?.command)
            ? (await import('./advice.js')).adviseWithFacts(request, place, scope)
            : undefined,
      },
    ],
  }),
};

import type { Feature } from '../../agent/feature.js';
import type { Recent } from './leader.js';

export const jobs: Feature = {
  start() {
    const recents = new WeakMap<object, Recent>();
    return {
      advisers: [
        {
          async forRequest(request, place, scope, piped) {
            if (!scope.models.current?.isSmall) return undefined;
            const recent = recents.get(scope.thread) ?? {};
            recents.set(scope.thread, recent);
            return (await import('./choose.js')).adviseJob({ request, place, scope, piped, recent });
          },
        },
      ],
    };
  },
};

import type { Feature } from '../../agent/feature.js';
import type { Recent } from './leader.js';

export const jobs: Feature = {
  start() {
    const recents = new WeakMap<object, Recent>();
    return {
      advisers: [
        {
          async forRequest(request, place, scope, piped) {
            const { cwd, remote } = place;
            const earlier = recents.get(scope.thread) ?? {};
            const recent = {};
            recents.set(scope.thread, recent);
            if (!scope.models.current?.isSmall || !cwd || remote) return undefined;
            if (!(await import('./cues.js')).mayBeJob(request, cwd)) return undefined;
            return (await import('./choose.js')).adviseJob({ request, place, scope, piped, recent }, earlier);
          },
        },
      ],
    };
  },
};

import type { Feature } from '../../agent/feature.js';
import type { Standby } from '../../agent/job.js';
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
            const asked = { request, place, scope, piped, recent };
            const cues = await import('./cues.js');
            const advice = cues.mayBeJob(request, cwd)
              ? await (await import('./choose.js')).adviseJob(asked, earlier)
              : undefined;
            const standby: Standby = async (first) =>
              cues.mayBeAstray(request, first) ? (await import('./take-over.js')).takeOver(asked, first) : undefined;
            return advice?.job || piped ? advice : { ...advice, standby };
          },
        },
      ],
    };
  },
};

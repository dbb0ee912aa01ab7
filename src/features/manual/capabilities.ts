import { requireLocal } from '../../agent/gate/locate.js';
import type { CallScope } from '../../agent/scope.js';
import { manualExcerpt } from '../../command/manual/excerpt.js';
import type { Capabilities } from '../../registry/host.js';

const MAX_EXCERPT_BYTES = 2000;

export function capabilities({ scope, place }: CallScope): Capabilities['manual'] {
  return {
    async read(program, topic) {
      requireLocal(place);
      const facts = (await scope.shell.facts()) ?? { environment: scope.environment ?? {} };
      const maxBytes = Math.min(MAX_EXCERPT_BYTES, scope.thread.budget.askedBytes);
      return { action: 'result', output: await manualExcerpt(program, topic, facts, maxBytes) };
    },
  };
}

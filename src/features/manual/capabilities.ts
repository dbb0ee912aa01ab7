import { type CallScope, requireLocal } from '../../agent/gate/call-scope.js';
import { manualExcerpt } from '../../command/manual/excerpt.js';
import { currentEnvironment } from '../../config/environment.js';
import type { Capabilities } from '../../registry/host.js';

const MAX_EXCERPT_BYTES = 2000;

export function capabilities({ scope, place }: CallScope): Capabilities['manual'] {
  return {
    async read(program, topic) {
      requireLocal(place);
      const facts = (await scope.shell.facts()) ?? { environment: currentEnvironment() };
      const maxBytes = Math.min(MAX_EXCERPT_BYTES, scope.thread.budget.askedBytes);
      return { action: 'result', output: await manualExcerpt(program, topic, facts, maxBytes) };
    },
  };
}

import { Delegate } from '../../../tools/delegate.js';
import type { Feature } from '../../agent/feature.js';

const NAMES_IT = /\bdelegat(?:e|ing)\b|\bsub-?agent\b/i;
const CALLS_FOR_IT = /\b(?:investigate|research|explore|look into|dig into|track down)\b/i;

export const delegate: Feature = {
  tools: [Delegate],
  start({ conversation, catalog }) {
    let isNamed = false;
    // A small model would only pay for it: two prompts to read, where it can hardly lead one.
    const isOfUse = (): boolean =>
      isNamed || (conversation.models.current ? !conversation.models.current.isSmall : false);
    return {
      advisers: [
        {
          async forRequest(request) {
            isNamed = NAMES_IT.test(request);
            return isNamed || CALLS_FOR_IT.test(request) ? { tools: ['delegate'] } : undefined;
          },
        },
      ],
      capabilities: {
        delegation: async (call) => ({
          investigate: async (question) => (await import('./investigate.js')).investigate(question, call, catalog),
        }),
      },
      withheldTools: () => (isOfUse() ? [] : ['delegate']),
    };
  },
};

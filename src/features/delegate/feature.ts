import { Delegate } from '../../../tools/delegate.js';
import type { Feature } from '../../agent/feature.js';

const NAMES_IT = /\bdelegat(?:e|ing)\b|\bsub-?agent\b/;
const CALLS_FOR_IT = /\b(?:investigate|research|explore|look into|dig into|track down)\b/;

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
            const text = request.toLowerCase();
            isNamed = NAMES_IT.test(text);
            return isNamed || CALLS_FOR_IT.test(text) ? { tools: ['delegate'] } : undefined;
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
